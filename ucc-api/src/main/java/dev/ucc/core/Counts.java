package dev.ucc.core;

import dev.ucc.Statistics;
import java.time.Duration;
import java.util.Map;

/** A context's statistics at one moment. */
record Counts(
    int connections,
    long bytesSent,
    long bytesReceived,
    long bytesSentAcrossHosts,
    Map<String, Long> callsByAlgorithm,
    Duration timeWaited)
    implements Statistics {

  /** Counts the completed calls of one algorithm. */
  static final class Tally {
    long calls;
  }

  @Override
  public long calls() {
    return callsByAlgorithm.values().stream().mapToLong(Long::longValue).sum();
  }
}
