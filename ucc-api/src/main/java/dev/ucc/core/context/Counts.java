package dev.ucc.core.context;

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

  @Override
  public long calls() {
    return callsByAlgorithm.values().stream().mapToLong(Long::longValue).sum();
  }
}
