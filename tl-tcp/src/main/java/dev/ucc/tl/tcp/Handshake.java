package dev.ucc.tl.tcp;

import dev.ucc.tl.tcp.HandshakeMessage.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One end of the handshake on one connection. It reads no byte beyond the handshake's own. */
final class Handshake {
  final Connection connection;

  private final Credentials credentials;
  private final UUID nonce;
  private final byte[] incoming = new byte[HandshakeMessage.BYTES];
  private int incomingBytes;
  private boolean heardProtocol;
  private UUID peerNonce = Credentials.NO_NONCE;

  Handshake(Connection connection, Credentials credentials) {
    this.connection = connection;
    this.credentials = credentials;
    this.nonce = credentials.newNonce();
  }

  /** Sends a signed step. */
  void send(Kind kind, int dialer, int listener) throws IOException {
    send(credentials.sign(kind, dialer, listener, nonce, peerNonce));
  }

  void send(HandshakeMessage message) throws IOException {
    MemorySegment bytes = MemorySegment.ofArray(message.encode());
    if (connection.write(bytes, bytes, 0, 0) < HandshakeMessage.BYTES) {
      throw new IOException("the new socket had no room for the handshake");
    }
  }

  /**
   * Returns the next message, still unchecked, or null if it has not all arrived.
   *
   * @throws ProtocolException if the other end is not a rank with this version of the protocol
   */
  @Nullable HandshakeMessage receive() throws IOException {
    if (!connection.watch.readable) {
      return null;
    }
    connection.watch.readable = false;
    int count =
        connection.read(
            MemorySegment.ofArray(incoming), incomingBytes, incoming.length - incomingBytes);
    if (count < 0) {
      throw new EOFException("it closed the connection during the handshake");
    }
    incomingBytes += count;
    HandshakeMessage.checkStart(incoming, incomingBytes);
    if (incomingBytes < incoming.length) {
      return null;
    }
    incomingBytes = 0;
    heardProtocol = true;
    return HandshakeMessage.decode(incoming);
  }

  /** Returns whether a whole message of some version of the protocol has arrived. */
  boolean heardProtocol() {
    return heardProtocol;
  }

  /** Throws unless a message is the given step, signed with the job's secret. */
  void check(HandshakeMessage message, Kind kind, int dialer, int listener)
      throws ProtocolException {
    UUID signedNonce = kind == Kind.HELLO ? Credentials.NO_NONCE : nonce;
    if (!credentials.verify(message, kind, dialer, listener, signedNonce)) {
      throw new ProtocolException(
          message.kind() == Kind.REFUSAL
              ? "it refused: it is another job or rank, or has given up this link"
              : "it did not prove that it belongs to this job");
    }
    peerNonce = message.nonce();
  }
}
