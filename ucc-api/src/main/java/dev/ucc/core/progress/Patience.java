package dev.ucc.core.progress;

/**
 * How long an idle waiter spins and yields before it sleeps. It learns from how long each yield
 * takes. Call with the progress lock held.
 *
 * <p>A slow yield shows that another thread wants the core. Where ranks share cores that may be the
 * awaited rank, which each spin would only delay. On a rank's own cores it is the compiler or the
 * program's own work, which keeps the core for milliseconds once it has it; a sleeper gets it back
 * sooner.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding only saves time; nothing depends on it.
final class Patience {
  static final long MIN_PARK_NANOS = 50_000;

  private static final int SPINS = 256;
  private static final long SWITCH_NANOS = 2_000;
  private static final long YIELDING_NANOS = 1_000_000;
  private static final long HOG_NANOS = 500_000;
  private static final long HOG_MEMORY_NANOS = 20_000_000;
  private static final long HOGGED_SPIN_NANOS = 200_000;
  private static final long PARK_NANOS = 2_000_000;
  private static final long MAX_PARK_NANOS = 10_000_000;

  private final Cores cores;
  private int spins;
  private long hoggedUntil = System.nanoTime();

  Patience(Cores cores) {
    this.cores = cores;
    spins = cores == Cores.CROWDED ? 0 : SPINS;
  }

  /** Returns how many idle rounds to run before {@link #pause}. */
  int spins() {
    return spins;
  }

  /** Returns after how much idle time to sleep. */
  long awakeNanos(long nowNanos) {
    return nowNanos - hoggedUntil < 0 ? HOGGED_SPIN_NANOS : YIELDING_NANOS;
  }

  /** Lets another thread have the core, unless that has just cost too much. */
  void pause(long nowNanos) {
    if (nowNanos - hoggedUntil < 0) {
      return;
    }
    Thread.yield();
    if (cores != Cores.CROWDED) {
      long tookNanos = System.nanoTime() - nowNanos;
      if (cores == Cores.SHARED) {
        spins = tookNanos > SWITCH_NANOS ? 0 : SPINS;
      } else if (tookNanos > HOG_NANOS) {
        hoggedUntil = nowNanos + tookNanos + HOG_MEMORY_NANOS;
      }
    }
  }

  /** Returns how long to park, so that the delay it adds is a small share of the wait so far. */
  static long parkNanos(long idleNanos) {
    long longest = Math.clamp(idleNanos / 64, PARK_NANOS, MAX_PARK_NANOS);
    return Math.clamp(idleNanos / 16, MIN_PARK_NANOS, longest);
  }
}
