package dev.ucc;

import java.time.Duration;
import java.util.Map;

/**
 * What a context has done so far, at one moment. Bytes are those on links, headers included. A
 * transport's own collectives, such as those of {@code shm}, use no link.
 */
public interface Statistics {
  /** Returns the number of links to other ranks that have been opened. */
  int connections();

  /** Returns the bytes written to links. */
  long bytesSent();

  /** Returns the bytes read from links. */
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
