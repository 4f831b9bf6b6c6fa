package dev.ucc.tools.perf;

/**
 * The outcome for one size. Each time is a rank's mean over its calls; {@code avgMicros} is the
 * mean of those, and the other two are the fastest and the slowest rank's.
 *
 * @param algorithm the transport and the algorithm that served the calls, as in {@code tcp/ring}
 */
public record Measurement(
    long bytes,
    long calls,
    double avgMicros,
    double minMicros,
    double maxMicros,
    String algorithm) {

  /** Returns the size over the slowest rank's time, in GB/s. */
  double algorithmBandwidth() {
    return bytes == 0 ? 0 : bytes / maxMicros / 1e3;
  }
}
