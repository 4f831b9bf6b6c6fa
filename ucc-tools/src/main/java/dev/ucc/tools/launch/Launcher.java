package dev.ucc.tools.launch;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ucc.UccException;
import dev.ucc.tools.program.LaunchException;
import dev.ucc.tools.program.Program;
import java.io.IOException;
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
    // Finding the program and opening the servers load many classes, so they run side by side.
    FutureTask<Program> program = new FutureTask<>(() -> Program.of(job.invocation()));
    Thread.ofPlatform().name("uccrun-program").daemon().start(program);
    try (JobServices services = JobServices.start(job);
        StopSignal signal = new StopSignal()) {
      LocalHost host = new LocalHost(job, program.get(), services.store().jobId());
      return runUntilShutdown(new Supervisor(job, services, host, signal));
    } catch (ExecutionException e) {
      throw e.getCause() instanceof LaunchException cause
          ? cause
          : new LaunchException("cannot prepare " + job.invocation().program(), e);
    } catch (IOException | UccException e) {
      throw new LaunchException("cannot set up the job", e);
    }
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
