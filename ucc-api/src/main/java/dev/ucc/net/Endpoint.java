package dev.ucc.net;

import java.io.IOException;
import java.nio.ByteBuffer;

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

  /** Reads from the bare socket, and returns the count: 0 if nothing has come, -1 at the end. */
  int receive(ByteBuffer bytes) throws IOException;

  /** Writes to the bare socket, and returns how many of the bytes that has taken. */
  int send(ByteBuffer bytes) throws IOException;

  /** Takes the session through which all data must pass, once a handshake has ended well. */
  void encryptWith(TlsStream tls);

  void close();
}
