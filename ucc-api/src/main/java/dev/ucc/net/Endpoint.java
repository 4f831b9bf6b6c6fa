package dev.ucc.net;

import java.io.IOException;

/** One end of a non-blocking TCP connection, as far as a {@link Handshake} needs it. */
public interface Endpoint {
  /** What should wake the event loop. */
  enum Interest {
    CONNECT,
    READ,
    NOTHING
  }

  void await(Interest interest) throws IOException;

  /** Returns whether a dialled connection has been made. */
  boolean isConnected() throws IOException;

  /** Reads up to the array's end, and returns the count: 0 if nothing has come, -1 at the end. */
  int receive(byte[] bytes, int offset) throws IOException;

  /** Returns how many of the bytes the socket has taken. */
  int send(byte[] bytes) throws IOException;

  void close();
}
