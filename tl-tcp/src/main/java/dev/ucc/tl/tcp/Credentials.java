package dev.ucc.tl.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.spi.TlEnvironment;
import dev.ucc.tl.tcp.HandshakeMessage.Kind;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.UUID;

/**
 * Signs and checks handshake messages with the job's secret. A proof covers the job, the whole
 * message and the receiver's nonce, so it is of no use in another job, pair, step or connection.
 */
final class Credentials {
  /** Stands for the receiver's nonce before it has sent one. */
  static final UUID NO_NONCE = new UUID(0, 0);

  private final TlEnvironment environment;
  private final byte[] domain;
  private final SecureRandom random = new SecureRandom();

  Credentials(TlEnvironment environment) {
    this.environment = environment;
    this.domain = ("ucc tcp link " + environment.jobId() + "\n").getBytes(UTF_8);
  }

  UUID newNonce() {
    return new UUID(random.nextLong(), random.nextLong());
  }

  HandshakeMessage sign(Kind kind, int dialer, int listener, UUID nonce, UUID receiverNonce) {
    var blank = new byte[HandshakeMessage.PROOF_BYTES];
    byte[] signed =
        ByteBuffer.allocate(domain.length + HandshakeMessage.BYTES + 2 * Long.BYTES)
            .put(domain)
            .put(new HandshakeMessage(kind, dialer, listener, nonce, blank).encode())
            .putLong(receiverNonce.getMostSignificantBits())
            .putLong(receiverNonce.getLeastSignificantBits())
            .array();
    return new HandshakeMessage(kind, dialer, listener, nonce, environment.sign(signed));
  }

  /** Returns whether a message is the given step between the given ranks, from a member. */
  boolean verify(
      HandshakeMessage message, Kind kind, int dialer, int listener, UUID receiverNonce) {
    HandshakeMessage expected = sign(kind, dialer, listener, message.nonce(), receiverNonce);
    return MessageDigest.isEqual(expected.encode(), message.encode());
  }
}
