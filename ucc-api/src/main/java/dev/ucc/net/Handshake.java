package dev.ucc.net;

import dev.ucc.net.HandshakeMessage.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One end of the handshake on one connection. It takes no byte beyond the handshake's own.
 *
 * <p>TLS starts only after both ends have shown a signed message, so strangers never reach it. The
 * last two steps then also sign the session. A relay has a different session with each end, and so
 * cannot pass them on.
 */
final class Handshake<E extends Endpoint> {
  final E endpoint;

  private final Credentials credentials;
  private final UUID nonce;
  private final byte[] incoming = new byte[HandshakeMessage.BYTES];
  private int incomingBytes;
  private boolean heardProtocol;
  private UUID peerNonce = Credentials.NO_NONCE;
  private @Nullable TlsStream tls;
  private boolean secured;
  private byte[] session = Credentials.NO_SESSION;

  Handshake(E endpoint, Credentials credentials) {
    this.endpoint = endpoint;
    this.credentials = credentials;
    this.nonce = credentials.newNonce();
  }

  /** Readies TLS, which is slow at first, while the other end does the same. */
  void prepareTls(boolean caller) throws IOException {
    tls = credentials.startTls(endpoint, caller);
  }

  /** Takes the steps of TLS's handshake, if it was prepared, and returns whether none is left. */
  boolean secure() throws IOException {
    if (tls != null && !secured && tls.establish()) {
      session = tls.binding();
      secured = true;
    }
    return tls == null || secured;
  }

  /** Returns the connection, after the last step. */
  E finish() {
    if (tls != null) {
      endpoint.encryptWith(tls);
    }
    return endpoint;
  }

  /** Sends a signed step. */
  void send(Kind kind, int caller, int listener) throws IOException {
    send(credentials.sign(kind, caller, listener, nonce, peerNonce, session));
  }

  /** Tells the caller not to dial again, if it speaks some version of the protocol. */
  void refuse() throws IOException {
    if (heardProtocol) {
      send(HandshakeMessage.refusal(credentials.service()));
    }
  }

  private void send(HandshakeMessage message) throws IOException {
    byte[] bytes = message.encode();
    int sent =
        tls != null && secured
            ? tls.write(MemorySegment.ofArray(bytes), MemorySegment.NULL, 0, 0)
            : endpoint.send(ByteBuffer.wrap(bytes));
    if (sent < bytes.length || (tls != null && !tls.flush())) {
      throw new IOException("the new socket had no room for the handshake");
    }
  }

  /**
   * Returns the next message, still unchecked, or null if it has not all arrived.
   *
   * @throws ProtocolException if the other end does not speak this version of the protocol
   */
  @Nullable HandshakeMessage receive() throws IOException {
    int count =
        tls != null && secured
            ? tls.read(
                MemorySegment.ofArray(incoming), incomingBytes, incoming.length - incomingBytes)
            : endpoint.receive(ByteBuffer.wrap(incoming).position(incomingBytes));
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

  /** Throws unless a message is the given step, signed with the job's secret. */
  void check(HandshakeMessage message, Kind kind, int caller, int listener)
      throws ProtocolException {
    UUID signedNonce =
        kind == Kind.HELLO || kind == Kind.SECURE_HELLO ? Credentials.NO_NONCE : nonce;
    if (!credentials.verify(message, kind, caller, listener, signedNonce, session)) {
      throw new ProtocolException(objection(message));
    }
    peerNonce = message.nonce();
  }

  private String objection(HandshakeMessage message) {
    Service service = credentials.service();
    if (message.service() != service.code) {
      return "something other than a " + service + " listens there";
    }
    return switch (message.kind()) {
      case FULL ->
          "it cannot take the connection: "
              + OpenFiles.describe(message.nonce().getLeastSignificantBits());
      case REFUSAL ->
          secured
              ? "it refused the proof for this TLS session, so something may be relaying it"
              : service == Service.LINK
                  ? "it refused: it is another job or rank, or has given up this link"
                  : "it has another secret, so it belongs to another job";
      default -> "it did not prove that it belongs to this job";
    };
  }
}
