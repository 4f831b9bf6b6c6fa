package dev.ucc.core.context;

import dev.ucc.Statistics;
import dev.ucc.config.Words;
import java.time.Duration;
import java.util.Map;

/** A context's statistics at one moment. */
record Counts(
    int rank,
    int connections,
    long bytesSent,
    long bytesReceived,
    long bytesSentAcrossHosts,
    Map<String, Long> callsByAlgorithm,
    Duration timeWaited,
    long runNanos)
    implements Statistics {

  @Override
  public long calls() {
    return callsByAlgorithm.values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public String toString() {
    return "rank %s has waited %s%% of %s; it has sent %s and received %s, with %s links; calls: %s"
        .formatted(
            rank,
            100 * timeWaited.toNanos() / Math.max(1, runNanos),
            Words.duration(runNanos),
            Words.size(bytesSent),
            Words.size(bytesReceived),
            connections,
            callsByAlgorithm);
  }
}
