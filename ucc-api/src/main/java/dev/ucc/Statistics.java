package dev.ucc;

import java.time.Duration;
import java.util.Map;

/**
 * What a context has done so far, at one moment. Bytes are those on links, headers included. A
 * transport's own collective, as in shared memory, uses no link: it counts its source as sent and
 * its destination as received.
 */
public interface Statistics {
  /** Returns the number of links to other ranks that have been opened. */
  int connections();

  /** Returns the bytes that went to other ranks. */
  long bytesSent();

  /** Returns the bytes that came from other ranks. */
  long bytesReceived();

  /** Returns the part of {@link #bytesSent} that went to other hosts. */
  long bytesSentAcrossHosts();

  /** Returns the number of completed collectives, on all teams. */
  long calls();

  /**
   * Returns {@link #calls} by collective, transport and algorithm, under keys such as {@code
   * allreduce/tcp/ring}. A team of one needs no transport, and counts as {@code self}.
   */
  Map<String, Long> callsByAlgorithm();

  /** Returns the time that threads have spent waiting, without each wait's first microseconds. */
  Duration timeWaited();
}
