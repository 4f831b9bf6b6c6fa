package dev.ucc.net;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A connection that never blocks, below any TLS. */
public interface BareSocket {
  /** Reads from the socket, and returns the count: 0 if nothing has come, -1 at the end. */
  int receive(ByteBuffer bytes) throws IOException;

  /** Writes to the socket, and returns how many of the bytes that has taken. */
  int send(ByteBuffer bytes) throws IOException;
}
