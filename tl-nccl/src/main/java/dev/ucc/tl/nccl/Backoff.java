package dev.ucc.tl.nccl;

import java.util.concurrent.locks.LockSupport;

/**
 * Paces a poll of the device, which cannot wake a thread. It spins, then yields, and after 2 ms
 * sleeps for a 64th of the time so far, so that it sees the end of a wait a few percent late at
 * most.
 */
final class Backoff {
  private static final long SPIN_NANOS = 10_000;
  private static final long YIELD_NANOS = 2_000_000;
  private static final long LONGEST_SLEEP_NANOS = 2_000_000;

  private long sinceNanos = System.nanoTime();

  /** Starts over, since something has happened. */
  void reset() {
    sinceNanos = System.nanoTime();
  }

  long waitedNanos() {
    return System.nanoTime() - sinceNanos;
  }

  /** Returns whether the next pause would sleep. */
  boolean isSleepy() {
    return waitedNanos() >= YIELD_NANOS;
  }

  @SuppressWarnings("ThreadPriorityCheck") // Ranks may outnumber cores.
  void pause() {
    long waited = waitedNanos();
    if (waited < SPIN_NANOS) {
      Thread.onSpinWait();
    } else if (waited < YIELD_NANOS) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(Math.min(waited / 64, LONGEST_SLEEP_NANOS));
    }
  }
}
