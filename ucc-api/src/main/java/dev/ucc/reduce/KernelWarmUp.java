package dev.ucc.reduce;

import java.util.function.LongSupplier;

/**
 * Keeps work from a vector kernel while it is slow. Until C2 has compiled it, such a kernel is some
 * hundred times slower than an array loop, and no API tells when that is over. So it gets only
 * short, timed probes until one is fast, and is tried anew if it slows down, as it does when a new
 * kind of memory makes the JVM discard its code. Results do not depend on which kernel ran.
 *
 * <p>Call with the progress lock held.
 */
final class KernelWarmUp {
  static final int PROBE_BYTES = 1024;

  /** So many probes make a kernel hot enough for C2. They may take half of the time. */
  static final int EAGER_PROBES = 2000;

  /** Later probes only wait for C2, and pause for this multiple of the time that they took. */
  static final int PATIENCE = 32;

  /** One long call in so many is timed once the kernel has passed. */
  static final int WATCH_PERIOD = 32;

  /** Compiled code is several times faster even from main memory; other code is far slower. */
  private static final int SLOW_NANOS_PER_BYTE = 1;

  /** A probe that took longer lost its core or loaded classes. */
  private static final long LONGEST_PROBE_NANOS = 200_000;

  private final LongSupplier clock;
  private boolean passed;
  private boolean timing;
  private int longCalls;
  private long probes;
  private long sinceNanos;
  private long pauseNanos;

  KernelWarmUp(LongSupplier clock, boolean passed) {
    this.clock = clock;
    this.passed = passed;
    this.sinceNanos = clock.getAsLong();
  }

  /** Returns how many of these bytes the kernel takes now. If any, run it and call {@link #end}. */
  long begin(long bytes) {
    timing = bytes >= PROBE_BYTES && (!passed || ++longCalls % WATCH_PERIOD == 0);
    if (!timing) {
      return passed ? bytes & -Kernels.VECTOR_BYTES : 0;
    }
    long now = clock.getAsLong();
    if (now - sinceNanos < pauseNanos) {
      return 0;
    }
    sinceNanos = now;
    return passed ? bytes & -Kernels.VECTOR_BYTES : PROBE_BYTES;
  }

  void end(long bytes) {
    if (timing) {
      judge(bytes);
    }
  }

  private void judge(long bytes) {
    long now = clock.getAsLong();
    long nanos = now - sinceNanos;
    boolean probe = !passed;
    passed = nanos <= bytes * SLOW_NANOS_PER_BYTE;
    sinceNanos = now;
    pauseNanos =
        probe && !passed
            ? Math.min(nanos, LONGEST_PROBE_NANOS) * (++probes > EAGER_PROBES ? PATIENCE : 1)
            : 0;
  }
}
