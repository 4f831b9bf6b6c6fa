package dev.ucc.net;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;

/** Clean-up steps that must run to their end. */
public final class Quietly {
  private Quietly() {}

  /** Closes something whose failure to close would change nothing. */
  public static void close(Closeable resource) {
    try {
      resource.close();
    } catch (IOException e) {
      // The descriptor is released all the same, and nothing was left to write.
    }
  }

  /** Waits for a thread to end. An interrupt does not cut the wait short, and is kept. */
  public static boolean join(Thread thread, Duration limit) {
    boolean interrupted = false;
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      while (true) {
        try {
          return thread.join(Duration.ofNanos(deadline - System.nanoTime()));
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
