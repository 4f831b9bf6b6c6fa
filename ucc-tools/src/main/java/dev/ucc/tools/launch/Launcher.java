package dev.ucc.tools.launch;

import dev.ucc.UccException;
import dev.ucc.bootstrap.launcher.SignalHandlers;
import dev.ucc.net.OpenFiles;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.LaunchException;
import dev.ucc.tools.program.Program;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs a job with this process's standard streams, so call it for one job at a time. */
public final class Launcher {
  private Launcher() {}

  /**
   * Runs a job to its end, and returns the status to exit with.
   *
   * @throws LaunchException if no rank could be started
   */
  public static int run(Job job) throws InterruptedException {
    return run(job, new FileOutputStream(FileDescriptor.out));
  }

  /** As above, with a filter before this process's standard output. */
  public static int run(Job job, OutputStream out) throws InterruptedException {
    var _ = OpenFiles.limit();
    HostLayout layout = HostLayout.of(job.placement());
    Invocation invocation = job.invocation();
    // Finding the program and opening the servers load many classes, so they run side by side.
    FutureTask<Optional<Program>> program =
        new FutureTask<>(
            () ->
                layout.local().isEmpty()
                    ? Program.forOtherHosts(invocation)
                    : Optional.of(Program.of(invocation)));
    Thread.ofPlatform().name("uccrun-program").daemon().start(program);
    try {
      JobSettings settings = JobSettings.of(invocation);
      try (JobServices services =
              JobServices.start(job, settings.listenPolicy(), layout.remote().isEmpty());
          StopSignal signal = new StopSignal();
          JobObserver observer = new JobObserver(job, settings, services)) {
        if (job.observation().debugRank() >= 0
            && (program.get().isEmpty() || program.get().get() instanceof Program.Command)) {
          throw new LaunchException(
              LaunchException.MISUSE,
              "--debug-rank needs a Java program: a source, a jar or a class");
        }
        JobHosts fleet = new JobHosts(job, layout, program.get(), settings, services);
        Supervisor supervisor = new Supervisor(job, services, observer, fleet, signal, out);
        try (var _ = new SignalHandlers(Supervisor.SIGNALS, supervisor::signalled)) {
          return observer.finish(supervisor.run());
        }
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof LaunchException cause
          ? cause
          : new LaunchException("cannot prepare " + job.invocation().program(), e);
    } catch (UccException e) {
      throw new LaunchException(LaunchException.FAILURE, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new LaunchException("cannot set up the job", e);
    }
  }

  /** Returns the file of settings that ranks read, and that other hosts are sent. */
  public static Optional<Path> configFile(Invocation invocation) {
    return JobSettings.configFile(invocation);
  }
}
