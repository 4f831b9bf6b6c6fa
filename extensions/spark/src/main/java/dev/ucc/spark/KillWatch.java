package dev.ucc.spark;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;

/**
 * Notices that Spark has killed a task. By default a kill only sets a flag, which a thread that
 * waits in a collective would never read.
 */
final class KillWatch {
  private static final long POLL_NANOS = Duration.ofMillis(50).toNanos();

  private final TaskContext task;
  private final Thread thread;
  private volatile boolean stopped;

  /** Takes an action, which the watch's own thread runs once if the task is killed. */
  KillWatch(TaskContext task, Runnable onKill) {
    this.task = task;
    thread =
        Thread.ofPlatform()
            .name("ucc-spark-watch-" + task.partitionId())
            .daemon()
            .unstarted(() -> watch(onKill));
  }

  void start() {
    thread.start();
  }

  private void watch(Runnable onKill) {
    while (!stopped && !task.isInterrupted()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    if (task.isInterrupted()) {
      onKill.run();
    }
  }

  /** Returns once the task is killed, this thread is interrupted, or the time is up. */
  void awaitKill(Duration limit) {
    long startNanos = System.nanoTime();
    while (!task.isInterrupted()
        && !Thread.currentThread().isInterrupted()
        && System.nanoTime() - startNanos < limit.toNanos()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  /** Stops watching, and waits for an action that has begun, even if this thread is interrupted. */
  void stop() {
    stopped = true;
    LockSupport.unpark(thread);
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
