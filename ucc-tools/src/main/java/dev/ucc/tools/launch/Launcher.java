package dev.ucc.tools.launch;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ucc.UccException;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.LaunchException;
import dev.ucc.tools.program.Program;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs a job with this process's standard streams, so call it for one job at a time. */
public final class Launcher {
  /** How long a signal waits for the ranks to end and for their output to be read. */
  private static final long SHUTDOWN_SECONDS = 6;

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
    Layout layout = Layout.of(job.placement());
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
          StopSignal signal = new StopSignal()) {
        Fleet fleet = new Fleet(job, layout, program.get(), settings, services);
        return runUntilShutdown(new Supervisor(job, services, fleet, signal, out));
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

  /** On INT, TERM or HUP, holds the JVM's exit until the job has ended. */
  private static int runUntilShutdown(Supervisor supervisor) throws InterruptedException {
    CountDownLatch ended = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(supervisor, ended), "uccrun-stop"));
    try {
      return supervisor.run();
    } finally {
      ended.countDown();
    }
  }

  private static void stop(Supervisor supervisor, CountDownLatch ended) {
    supervisor.stop();
    try {
      // If the time runs out, it is the output that is stuck. The watchdog needs no help.
      var _ = ended.await(SHUTDOWN_SECONDS, SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
