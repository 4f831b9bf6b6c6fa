package dev.ucc.core.progress;

import java.util.function.LongSupplier;

/**
 * How long an idle waiter spins and yields before it sleeps. It learns from how long each yield
 * takes. Call with the progress lock held.
 *
 * <p>A slow yield shows that another thread wants the core. Where ranks share cores that may be the
 * awaited rank, which each spin would only delay. On a rank's own cores it is at first the
 * compiler, and the sooner that is done the better, so the waiter gives way to it. A thread that
 * takes more than a compiler would is the program's own. That keeps the core for milliseconds once
 * it has it, and a sleeper gets it back sooner.
 */
final class IdleStrategy {
  static final long MIN_PARK_NANOS = 50_000;
  static final int SPINS = 256;
  static final long HOG_MEMORY_NANOS = 20_000_000;

  /** How long, in all, slow yields are put down to the compiler. */
  static final long COMPILER_NANOS = 2_000_000_000;

  private static final long SWITCH_NANOS = 2_000;
  static final long YIELDING_NANOS = 1_000_000;
  private static final long HOG_NANOS = 500_000;
  private static final long HOGGED_SPIN_NANOS = 200_000;
  private static final long PARK_NANOS = 2_000_000;
  private static final long MAX_PARK_NANOS = 10_000_000;

  private final Cores cores;
  private final LongSupplier clock;
  private final Runnable yielder;
  private int spins;
  private long givenNanos;
  private long contestedUntil;

  IdleStrategy(Cores cores, LongSupplier clock, Runnable yielder) {
    this.cores = cores;
    this.clock = clock;
    this.yielder = yielder;
    spins = cores == Cores.CROWDED ? 0 : SPINS;
    contestedUntil = clock.getAsLong();
  }

  /** Returns how many idle rounds to run before {@link #pause}. */
  int spins() {
    return spins;
  }

  /** Returns after how much idle time to sleep. */
  long awakeNanos(long nowNanos) {
    return isHogged(nowNanos) ? HOGGED_SPIN_NANOS : YIELDING_NANOS;
  }

  private boolean isHogged(long nowNanos) {
    return givenNanos >= COMPILER_NANOS && nowNanos - contestedUntil < 0;
  }

  /** Lets another thread have the core, unless that has just cost too much. */
  void pause(long nowNanos) {
    if (isHogged(nowNanos)) {
      return;
    }
    yielder.run();
    if (cores == Cores.SHARED) {
      spins = clock.getAsLong() - nowNanos > SWITCH_NANOS ? 0 : SPINS;
    } else if (cores == Cores.OWN) {
      long tookNanos = clock.getAsLong() - nowNanos;
      if (tookNanos > HOG_NANOS) {
        givenNanos += tookNanos;
        contestedUntil = nowNanos + tookNanos + HOG_MEMORY_NANOS;
      }
      spins = givenNanos < COMPILER_NANOS && nowNanos - contestedUntil < 0 ? 0 : SPINS;
    }
  }

  /**
   * As {@link #pause}, for the background thread. On a rank's own cores it keeps the core until it
   * sleeps, since the thread that wants it is the one whose work it is there to overlap.
   */
  void pauseInBackground() {
    if (cores != Cores.OWN) {
      yielder.run();
    }
  }

  /** Returns how long to park, so that the delay it adds is a small share of the wait so far. */
  static long parkNanos(long idleNanos) {
    long longest = Math.clamp(idleNanos / 64, PARK_NANOS, MAX_PARK_NANOS);
    return Math.clamp(idleNanos / 16, MIN_PARK_NANOS, longest);
  }
}
