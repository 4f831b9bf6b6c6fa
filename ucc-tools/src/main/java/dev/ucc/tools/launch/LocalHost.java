package dev.ucc.tools.launch;

import dev.ucc.tools.output.JobOutput;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.Program;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A job's processes and files on this host. It does as it is told, and leaves to the {@link
 * Supervisor} what an exit means. Call it from one thread.
 */
final class LocalHost {
  private final String jobId;
  private final Invocation invocation;
  private final List<String> command;
  private final @Nullable CpuBinding binding;
  private final Watchdog watchdog;
  private final List<Process> processes = new ArrayList<>();

  /** Makes the host ready for its ranks. Call {@link #end} afterwards, whatever happens. */
  LocalHost(Job job, Program program, String jobId) throws IOException {
    this.jobId = jobId;
    invocation = job.invocation();
    binding = CpuBinding.of(job);
    Path sharedMemory = sharedMemoryFolder().toAbsolutePath().resolve("ucc-" + jobId);
    Path scratch = scratchFolder().toAbsolutePath().resolve("uccrun-" + jobId + ".jar");
    // The watchdog comes before the first file and the first rank, so that neither can be left.
    watchdog = Watchdog.start(jobMark(), List.of(sharedMemory, scratch));
    command = new ArrayList<>(program.command(job.ranks(), scratch));
    command.addAll(invocation.arguments());
  }

  /**
   * Starts a rank.
   *
   * @param bootstrap the variables by which it joins its job
   * @param onExit called on a thread of that rank's own
   */
  void start(
      int rank,
      int localRank,
      Map<String, String> bootstrap,
      JobOutput output,
      Consumer<Exit> onExit)
      throws IOException {
    List<String> words = new ArrayList<>(binding == null ? List.of() : binding.prefix(localRank));
    words.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .redirectInput(rank == 0 ? Redirect.INHERIT : Redirect.from(new File("/dev/null")));
    Map<String, String> environment = builder.environment();
    invocation.applyTo(environment);
    environment.putAll(bootstrap);
    environment.put("UCC_LOCAL_RANK", Integer.toString(localRank));
    environment.put(jobMark(), "1");
    environment.put(rankMark(rank), "1");
    // The shm transport puts this in its files' names, whichever context they belong to.
    environment.put("UCCRUN_ID", jobId);

    Process process = builder.start();
    processes.removeIf(earlier -> !earlier.isAlive());
    processes.add(process);
    watchdog.started(process.pid());
    output.attach(rank, process.getInputStream(), process.getErrorStream());
    Thread.ofPlatform()
        .name("uccrun-exit-" + rank)
        .daemon()
        .start(() -> reportExit(rank, process, onExit));
  }

  /** Ends what a dead rank has left running, which may hold ports or devices that it needs. */
  void endChildren(int rank) throws InterruptedException {
    try {
      Watchdog.start(rankMark(rank), List.of()).release();
    } catch (IOException _) {
      // If no process can be started, the rank's own start will say so.
    }
  }

  /** Removes the job's files. Unless the job succeeded, first ends its ranks and their children. */
  void end(boolean succeeded) throws InterruptedException {
    if (succeeded) {
      watchdog.succeeded();
    }
    watchdog.release();
    // Ranks are left only if somebody killed the watchdog.
    for (Process process : processes) {
      if (process.isAlive()) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  /**
   * The id is in a mark's name, so that the ranks of a job within a job carry the marks of both.
   */
  private String jobMark() {
    return "UCCRUN_JOB_" + jobId;
  }

  private String rankMark(int rank) {
    return "UCCRUN_RANK_" + jobId + "_" + rank;
  }

  private void reportExit(int rank, Process process, Consumer<Exit> onExit) {
    try {
      int status = process.waitFor();
      watchdog.exited(process.pid());
      onExit.accept(new Exit(rank, process.pid(), status));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private Path sharedMemoryFolder() {
    String folder =
        invocation
            .property("ucc.tl.shm.dir")
            .or(() -> invocation.variable("UCC_TL_SHM_DIR"))
            .orElse("");
    return Path.of(folder.isBlank() ? "/dev/shm" : folder.strip());
  }

  private Path scratchFolder() {
    String folder = invocation.variable("TMPDIR").orElse("");
    boolean usable = !folder.isEmpty() && Files.isWritable(Path.of(folder));
    return Path.of(usable ? folder : System.getProperty("java.io.tmpdir"));
  }
}
