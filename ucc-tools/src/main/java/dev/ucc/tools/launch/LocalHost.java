package dev.ucc.tools.launch;

import dev.ucc.tools.output.RankOutput;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.LaunchException;
import dev.ucc.tools.program.MpiApi;
import dev.ucc.tools.program.Program;
import dev.ucc.tools.program.RankJvm;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job's processes and files on this host, for the launcher or for an agent. */
final class LocalHost implements RankHost {
  /**
   * This host's part in a job.
   *
   * @param hostNumber 0 in the launcher, and another in each agent
   */
  record Share(String jobId, int hostNumber, int localRanks, Binding binding, Duration grace) {}

  private static final String THREADS = "OMP_NUM_THREADS";

  /** Repeats the launcher's own value, so that a job within a job does not take it for a user's. */
  private static final String OWN_THREADS = "UCCRUN_THREADS";

  /** A rank's restart waits for its children to end. */
  private static final Duration CHILDREN_GRACE = Duration.ofSeconds(2);

  private final String jobId;
  private final String jobMark;
  private final @Nullable RankInput input;
  private final Invocation invocation;
  private final List<String> command;
  private final boolean isJava;
  private final boolean usesMpi;
  private final int localRanks;
  private final CpuBinding binding;
  private final Duration grace;
  private final Path sharedMemory;
  private final Watchdog watchdog;
  private final List<Process> processes = new CopyOnWriteArrayList<>();

  /**
   * Makes the host ready for its ranks. Call {@link #end} afterwards, whatever happens.
   *
   * @param input what rank 0 reads, if not this process's own standard input
   */
  LocalHost(
      Share share,
      Invocation invocation,
      Program program,
      JobSettings settings,
      @Nullable RankInput input)
      throws IOException {
    this.invocation = invocation;
    this.input = input;
    jobId = share.jobId();
    // The id is in a mark's name, so that the ranks of a job within a job carry the marks of both.
    jobMark = "UCCRUN_JOB_" + jobId + (share.hostNumber() == 0 ? "" : "_" + share.hostNumber());
    Path folder = invocation.resolve(Path.of(""));
    if (invocation.folder().isPresent() && !Files.isDirectory(folder)) {
      throw new LaunchException(
          LaunchException.FAILURE, "cannot enter the folder " + folder + " that -wdir names");
    }
    binding = CpuBinding.of(share.binding(), share.localRanks());
    grace = share.grace();
    sharedMemory = settings.sharedMemoryFolder().resolve("ucc-" + jobId);
    Path scratch = scratchFolder().toAbsolutePath().resolve("uccrun-" + jobId + ".jar");
    // The watchdog comes before the first file and the first rank, so that neither can be left.
    watchdog = Watchdog.start(jobMark, share.grace(), List.of(sharedMemory, scratch));
    command = new ArrayList<>(program.command(share.localRanks(), scratch));
    isJava = !(program instanceof Program.Command);
    usesMpi = command.contains(MpiApi.OPEN_MPI.option()) || command.contains(MpiApi.MPJ.option());
    localRanks = share.localRanks();
  }

  @Override
  public void start(
      int rank,
      int localRank,
      Map<String, String> bootstrap,
      RankOutput output,
      Consumer<Exit> onExit)
      throws IOException {
    List<String> words = new ArrayList<>(binding.prefix(localRank));
    words.addAll(commandOf(rank, bootstrap.get(JobObserver.DEBUG_PORT)));
    ProcessBuilder builder = new ProcessBuilder(words);
    if (rank != 0) {
      builder.redirectInput(new File("/dev/null"));
    } else if (input == null) {
      builder.redirectInput(Redirect.INHERIT);
    }
    Map<String, String> environment = builder.environment();
    if (invocation.folder().isPresent()) {
      builder.directory(invocation.folder().get().toFile());
      environment.put("PWD", invocation.folder().get().toString());
    }
    invocation.applyTo(environment);
    environment.putAll(bootstrap);
    environment.put("UCC_LOCAL_RANK", Integer.toString(localRank));
    if (usesMpi) {
      String size = environment.getOrDefault("UCC_WORLD_SIZE", "1");
      environment.put("OMPI_COMM_WORLD_RANK", Integer.toString(rank));
      environment.put("OMPI_COMM_WORLD_SIZE", size);
      environment.put("OMPI_COMM_WORLD_LOCAL_RANK", Integer.toString(localRank));
      environment.put("OMPI_COMM_WORLD_NODE_RANK", Integer.toString(localRank));
      environment.put("OMPI_COMM_WORLD_LOCAL_SIZE", Integer.toString(localRanks));
      environment.put("OMPI_UNIVERSE_SIZE", size);
      // The library must not take these for a real mpirun's.
      environment.put(
          "UCCRUN_OMPI", "namespace=" + environment.getOrDefault("PMIX_NAMESPACE", "").strip());
    }
    String threads = environment.getOrDefault(THREADS, "");
    if (threads.isEmpty()
        || (threads.equals(environment.get(OWN_THREADS))
            && !invocation.environmentChanges().containsKey(THREADS))) {
      environment.put(THREADS, Integer.toString(binding.coreShare(localRank)));
      environment.put(OWN_THREADS, environment.get(THREADS));
    }
    environment.put(jobMark, "1");
    environment.put(rankMark(rank), "1");
    // The shm transport puts this in its files' names, whichever context they belong to.
    environment.put("UCCRUN_ID", jobId);

    Process process = builder.start();
    processes.removeIf(earlier -> !earlier.isAlive());
    processes.add(process);
    watchdog.started(process.pid());
    if (rank == 0 && input != null) {
      input.attach(process.getOutputStream());
    }
    output.attach(rank, process.getInputStream(), process.getErrorStream());
    Thread.ofPlatform()
        .name("uccrun-exit-" + rank)
        .daemon()
        .start(() -> reportExit(rank, process, onExit));
  }

  private List<String> commandOf(int rank, @Nullable String debugPort) {
    List<String> words =
        new ArrayList<>(isJava ? RankJvm.forRank(command, rank, debugPort) : command);
    words.addAll(invocation.arguments());
    return words;
  }

  @Override
  public void endChildren(int rank) throws InterruptedException {
    try {
      Watchdog.start(rankMark(rank), CHILDREN_GRACE, List.of()).release();
    } catch (IOException _) {
      // If no process can be started, the rank's own start will say so.
    }
  }

  @Override
  public void warn() {
    watchdog.warn();
  }

  @Override
  public void kill() {
    try {
      watchRanks(Duration.ZERO, List.of()).trigger();
    } catch (IOException _) {
      killRanks();
    }
  }

  @Override
  public void endRanks() throws InterruptedException {
    try {
      watchRanks(grace, List.of(sharedMemory)).release();
    } catch (IOException _) {
      killRanks();
    }
  }

  private Watchdog watchRanks(Duration time, List<Path> prefixes) throws IOException {
    Watchdog another = Watchdog.start(jobMark, time, prefixes);
    for (Process process : processes) {
      if (process.isAlive()) {
        another.started(process.pid());
      }
    }
    return another;
  }

  @Override
  public void end(boolean succeeded) throws InterruptedException {
    if (succeeded) {
      watchdog.succeeded();
    }
    watchdog.release();
    killRanks(); // Any are left only if somebody killed the watchdog.
    binding.close();
  }

  private void killRanks() {
    for (Process process : processes) {
      if (process.isAlive()) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  private String rankMark(int rank) {
    return "UCCRUN_RANK_" + jobId + "_" + rank;
  }

  private void reportExit(int rank, Process process, Consumer<Exit> onExit) {
    try {
      int status = process.waitFor();
      watchdog.exited(process.pid());
      onExit.accept(new Exit(rank, "", process.pid(), status));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private Path scratchFolder() {
    String folder = invocation.variable("TMPDIR").orElse("");
    boolean usable = !folder.isEmpty() && Files.isWritable(Path.of(folder));
    return Path.of(usable ? folder : System.getProperty("java.io.tmpdir"));
  }
}
