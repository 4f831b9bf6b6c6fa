package dev.ucc.tools;

import dev.ucc.tools.hosts.Allocation;
import dev.ucc.tools.hosts.Host;
import dev.ucc.tools.hosts.HostLists;
import dev.ucc.tools.hosts.RankPlacement;
import dev.ucc.tools.launch.Job;
import dev.ucc.tools.remote.ShellWords;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** The options that say where ranks run, under the names that Open MPI and MPICH give them. */
final class HostOptions {
  private static final Duration DEFAULT_SILENCE = Duration.ofSeconds(30);
  private static final int MAX_RANKS = 999_999;

  private final CommandSpec spec;
  private final OptionSpec hosts =
      OptionSpec.builder("-H", "-host", "--host", "-hosts", "--hosts")
          .paramLabel("HOSTS")
          .type(List.class)
          .auxiliaryTypes(String.class)
          .description("Run on these hosts, as in a:2,b:2. -n defaults to all their slots.")
          .build();
  private final OptionSpec hostFile =
      OptionSpec.builder("-f", "-hostfile", "--hostfile", "-machinefile", "--machinefile")
          .paramLabel("FILE")
          .type(String.class)
          .description("Run on the hosts in this file: 'a slots=2', 'a:2' or 'a', one a line.")
          .build();
  private final OptionSpec ranksPerHost =
      LaunchOptions.count("Give each host N slots.", "-N", "-ppn", "--ppn", "--npernode");
  private final OptionSpec mapBy =
      OptionSpec.builder("--map-by", "-map-by")
          .paramLabel("slot|node")
          .type(String.class)
          .converters(HostOptions::parseMapping)
          .description("Fill each host's slots in turn (the default), or deal ranks out singly.")
          .build();
  private final OptionSpec ssh =
      OptionSpec.builder("--ssh")
          .paramLabel("COMMAND")
          .type(String.class)
          .description("Reach a host with this. It gets the host, and then the command to run.")
          .build();
  private final OptionSpec silence =
      LaunchOptions.time(
          "Count a host as lost when it is silent for this long (default: 30s).", "--host-timeout");

  /** What reaches the hosts if they are those of a batch system. */
  private List<String> allocationShell = List.of();

  /** Adds the options to a command, which has yet to parse its arguments. */
  HostOptions(CommandSpec spec) {
    this.spec = spec;
    spec.addOption(hosts).addOption(hostFile).addOption(ranksPerHost).addOption(mapBy);
    spec.addOption(ssh).addOption(silence);
    spec.addOption(OptionSpec.builder("--oversubscribe", "-oversubscribe").hidden(true).build());
    spec.addOption(OptionSpec.builder("--allow-run-as-root").hidden(true).build());
  }

  /** Places the given number of ranks, else one a slot, else the default number on this host. */
  RankPlacement placement(@Nullable Integer ranks, int defaultRanks) {
    Integer perHost = ranksPerHost.getValue();

    List<Host> all = new ArrayList<>();
    long slots = 0;
    for (Host host : readHosts()) {
      all.add(perHost == null ? host : host.withSlots(perHost));
      slots += all.getLast().slots();
    }
    if (all.isEmpty()) {
      return RankPlacement.local(
          Objects.requireNonNullElse(ranks, Objects.requireNonNullElse(perHost, defaultRanks)));
    } else if (ranks == null && slots > MAX_RANKS) {
      throw misuse("the hosts have " + slots + " slots, and a job has at most " + MAX_RANKS);
    }
    return RankPlacement.of(
        all, Objects.requireNonNullElse(ranks, (int) slots), "node".equals(mapBy.getValue()));
  }

  private List<Host> readHosts() {
    List<String> lists = Objects.requireNonNullElse(hosts.<List<String>>getValue(), List.of());
    return HostLists.read(
        lists,
        hostFile.getValue(),
        () -> {
          Allocation allocation = Allocation.of(System.getenv());
          allocationShell = allocation.remoteShell();
          return allocation.hosts();
        });
  }

  /**
   * Returns how the hosts of the {@link #placement} are reached, and which variables besides UCC's
   * they are sent.
   */
  Job.Remoting remoting(Set<String> exported) {
    String command = ssh.getValue();
    try {
      List<String> words = command == null ? allocationShell : ShellWords.split(command);
      return new Job.Remoting(
          words, Objects.requireNonNullElse(silence.getValue(), DEFAULT_SILENCE), exported);
    } catch (IllegalArgumentException e) {
      throw misuse("--ssh '" + command + "' " + e.getMessage());
    }
  }

  private ParameterException misuse(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  private static String parseMapping(String text) {
    String policy = text.toLowerCase(Locale.ROOT).replace(":oversubscribe", "");
    if (!policy.equals("slot") && !policy.equals("node")) {
      throw new TypeConversionException(
          "'" + text + "' is neither slot nor node; for so many ranks a host, use -N");
    }
    return policy;
  }
}
