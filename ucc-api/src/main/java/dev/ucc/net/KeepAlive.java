package dev.ucc.net;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;

/**
 * Has the kernel break a connection whose other host has stopped answering. A kernel answers for a
 * process that is stopped or collecting garbage, so those do not count. It probes only while it has
 * no data to deliver, so the connection must carry none.
 */
public final class KeepAlive {
  private static final int PROBES = 12;

  /** Linux's longest pause between probes. */
  private static final int MAX_PAUSE_SECONDS = 32_767;

  public static final int MAX_LIMIT_SECONDS = PROBES * MAX_PAUSE_SECONDS;

  private KeepAlive() {}

  static void set(SocketChannel socket, int limitSeconds) throws IOException {
    int pause = Math.clamp(limitSeconds / PROBES, 1, MAX_PAUSE_SECONDS);
    socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, pause);
    socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, pause);
    socket.setOption(
        ExtendedSocketOptions.TCP_KEEPCOUNT, Math.max(1, Math.ceilDiv(limitSeconds, pause) - 1));
    socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
  }

  /** Returns the words for such a connection's break, given what a read has thrown. */
  public static String describe(int limitSeconds, Exception cause) {
    return "its host has not answered for %d s, or has restarted (%s)"
        .formatted(limitSeconds, cause.getMessage());
  }
}
