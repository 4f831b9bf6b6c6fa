package dev.ucc.core.context;

import dev.ucc.UccException;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.JobStore;
import java.time.Duration;

/**
 * A shutdown hook that has the ranks' last calls compared if a program never closes its context.
 * There is no call left to throw from, so a difference ends the process with status 1.
 */
final class ExitCheck extends Thread {
  private static final Duration LIMIT = Duration.ofSeconds(2);

  private final JobInfo job;
  private final JobStore store;

  ExitCheck(JobInfo job, JobStore store) {
    super(null, null, "ucc-exit-check", 0, false);
    this.job = job;
    this.store = store;
  }

  void install() {
    try {
      Runtime.getRuntime().addShutdownHook(this);
    } catch (IllegalStateException _) {
      // The context was made in a shutdown hook.
    }
  }

  void remove() {
    try {
      Runtime.getRuntime().removeShutdownHook(this);
    } catch (IllegalStateException _) {
      // The context is closed in a shutdown hook.
    }
  }

  @Override
  public void run() {
    try {
      if (store.isResponsive(-1)) {
        store.reportExit(LIMIT);
      }
    } catch (InterruptedException _) {
      interrupt();
    }
    UccException difference = ContextCloser.difference("end", job, store);
    if (difference != null) {
      // The JDK's logging closes its handlers in a hook of its own.
      System.out.flush();
      System.err.println(difference);
      Runtime.getRuntime().halt(1);
    }
  }
}
