package dev.ucc.managed.protocol;

/** What a lighthouse is set to. */
public record Limits(int minReplicas, long joinTimeoutNanos, long heartbeatTimeoutNanos) {
  /** What a lighthouse has unless it is told otherwise. */
  public static final Limits DEFAULT = new Limits(1, 60_000_000_000L, 5_000_000_000L);

  private static final long MIN_PULSE_NANOS = 1_000_000;
  private static final long MAX_PULSE_NANOS = 100_000_000;

  /** Returns the time between heartbeats, which is also the grain of the timeouts. */
  public long pulseNanos() {
    return Math.clamp(heartbeatTimeoutNanos / 5, MIN_PULSE_NANOS, MAX_PULSE_NANOS);
  }
}
