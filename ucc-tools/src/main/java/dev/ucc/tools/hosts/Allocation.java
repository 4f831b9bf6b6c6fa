package dev.ucc.tools.hosts;

import static dev.ucc.tools.program.LaunchException.MISUSE;

import dev.ucc.tools.program.LaunchException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The hosts that Slurm or PBS has given the job in which the launcher runs.
 *
 * @param remoteShell the command that reaches one of them, or none for ssh
 */
public record Allocation(List<Host> hosts, List<String> remoteShell) {
  private static final Allocation NONE = new Allocation(List.of(), List.of());

  /** Many clusters allow no ssh to their nodes. The step takes all of the job's CPUs there. */
  private static final List<String> SRUN =
      List.of(
          "srun",
          "--nodes=1",
          "--ntasks=1",
          "--ntasks-per-node=1",
          "--overlap",
          "--whole",
          "--cpu-bind=none",
          "--mpi=none",
          "--export=ALL",
          "--quiet",
          "--nodelist");

  /** From here up, Slurm's step numbers stand for a batch script, an salloc shell and the like. */
  private static final long FIRST_SPECIAL_STEP = 0xfffffff0L;

  private static final int MAX_HOSTS = 100_000;
  private static final Pattern RANGE = Pattern.compile("([0-9]{1,9})(?:-([0-9]{1,9}))?");
  private static final Pattern REPEATED =
      Pattern.compile("([1-9][0-9]{0,5})(?:\\(x([0-9]{1,5})\\))?");

  /** Reads a process's variables. A task of a larger launch keeps to its own host. */
  public static Allocation of(Map<String, String> variables) {
    String step = variables.getOrDefault("SLURM_STEP_ID", "");
    boolean isTask =
        step.matches("[0-9]{1,18}")
            && Long.parseLong(step) < FIRST_SPECIAL_STEP
            && !variables.containsKey("SLURM_PTY_PORT");
    if (isTask
        || Stream.of("UCC_RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK")
            .anyMatch(variables::containsKey)) {
      return NONE;
    }
    String nodes =
        variables.getOrDefault("SLURM_JOB_NODELIST", variables.getOrDefault("SLURM_NODELIST", ""));
    String file = variables.getOrDefault("PBS_NODEFILE", "");
    if (!nodes.isEmpty()) {
      String tasks =
          variables.getOrDefault(
              "SLURM_TASKS_PER_NODE", variables.getOrDefault("SLURM_JOB_CPUS_PER_NODE", ""));
      try {
        return new Allocation(slurmHosts(nodes, tasks), SRUN);
      } catch (IllegalArgumentException e) {
        throw new LaunchException(
            MISUSE,
            "cannot read Slurm's allocation, the nodes '%s' with the tasks '%s': %s; name the hosts with -H"
                .formatted(nodes, tasks, e.getMessage()));
      }
    }
    return file.isEmpty()
        ? NONE
        : new Allocation(HostLists.read(List.of(), file, List::of), List.of());
  }

  /** Takes lists such as {@code n[01-03],login} and {@code 4(x3),1}. */
  private static List<Host> slurmHosts(String nodes, String tasks) {
    List<String> names = new ArrayList<>();
    for (String pattern : nodes.split(",(?![^\\[]*])", -1)) {
      expand(pattern, names);
    }
    List<Integer> slots =
        new ArrayList<>(Collections.nCopies(tasks.isEmpty() ? names.size() : 0, 1));
    for (String item : tasks.isEmpty() ? new String[0] : tasks.split(",", -1)) {
      Matcher repeated = matched(REPEATED, item);
      int times = repeated.group(2) == null ? 1 : Integer.parseInt(repeated.group(2));
      slots.addAll(Collections.nCopies(times, Integer.parseInt(repeated.group(1))));
    }
    List<Host> hosts = new ArrayList<>();
    // An interactive step may have tasks on the first nodes only.
    for (int i = 0; i < names.size(); i++) {
      hosts.add(new HostEntry(names.get(i)).host().withSlots(i < slots.size() ? slots.get(i) : 1));
    }
    return hosts;
  }

  private static void expand(String pattern, List<String> names) {
    int open = pattern.indexOf('[');
    int close = pattern.indexOf(']');
    if (names.size() == MAX_HOSTS) {
      throw new IllegalArgumentException("there are more than " + MAX_HOSTS);
    } else if (open < 0 || close < open) {
      names.add(pattern);
      return;
    }
    for (String item : pattern.substring(open + 1, close).split(",", -1)) {
      Matcher range = matched(RANGE, item);
      String first = range.group(1);
      int last = Integer.parseInt(range.group(2) == null ? first : range.group(2));
      if (last < Integer.parseInt(first)) {
        throw new IllegalArgumentException("the range " + item + " is empty");
      }
      for (int number = Integer.parseInt(first); number <= last; number++) {
        String digits = Integer.toString(number);
        String padded = "0".repeat(Math.max(0, first.length() - digits.length())) + digits;
        expand(pattern.substring(0, open) + padded + pattern.substring(close + 1), names);
      }
    }
  }

  private static Matcher matched(Pattern form, String item) {
    Matcher matcher = form.matcher(item);
    if (!matcher.matches()) {
      throw new IllegalArgumentException("'" + item + "' is not understood");
    }
    return matcher;
  }
}
