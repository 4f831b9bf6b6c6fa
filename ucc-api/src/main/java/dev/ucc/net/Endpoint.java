package dev.ucc.net;

import java.io.IOException;

/** One end of a non-blocking TCP connection, as far as a {@link Handshake} needs it. */
public interface Endpoint extends BareSocket {
  /** What should wake the event loop. */
  enum Interest {
    CONNECT,
    READ,
    NOTHING
  }

  void await(Interest interest) throws IOException;

  /** Returns whether a dialled connection has been made. */
  boolean isConnected() throws IOException;

  /** Takes the session through which all data must pass, once a handshake has ended well. */
  void encryptWith(TlsStream tls);

  void close();
}
