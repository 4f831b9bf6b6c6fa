package dev.ucc.net;

import dev.ucc.net.HandshakeMessage.Kind;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * Signs and checks handshake messages with the job's secret. A proof covers the job, the whole
 * message and the receiver's nonce, so it is of no use in another job, pair, step or connection.
 */
public final class Credentials {
  /** Stands for the receiver's nonce before it has sent one. */
  public static final UUID NO_NONCE = new UUID(0, 0);

  private final Service service;
  private final String jobId;
  private final UnaryOperator<byte[]> hmac;
  private final SecureRandom random = new SecureRandom();

  public Credentials(Service service, String jobId, UnaryOperator<byte[]> hmac) {
    this.service = service;
    this.jobId = jobId;
    this.hmac = hmac;
  }

  /** Returns those of a service that a caller reaches before it knows the job's id. */
  public static Credentials of(Service service, Secret secret) {
    return new Credentials(service, "", message -> secret.sign("handshake", message));
  }

  Service service() {
    return service;
  }

  UUID newNonce() {
    return new UUID(random.nextLong(), random.nextLong());
  }

  public HandshakeMessage sign(
      Kind kind, int caller, int listener, UUID nonce, UUID receiverNonce) {
    var blank =
        new HandshakeMessage(
            service.code, kind, caller, listener, nonce, new byte[HandshakeMessage.PROOF_BYTES]);
    WireWriter signed = new WireWriter().put(jobId).put(blank.encode());
    signed.put(receiverNonce.getMostSignificantBits()).put(receiverNonce.getLeastSignificantBits());
    return new HandshakeMessage(
        service.code, kind, caller, listener, nonce, hmac.apply(signed.toBytes()));
  }

  /** Returns whether a message is the given step between the given ranks, from a member. */
  boolean verify(
      HandshakeMessage message, Kind kind, int caller, int listener, UUID receiverNonce) {
    HandshakeMessage expected = sign(kind, caller, listener, message.nonce(), receiverNonce);
    return MessageDigest.isEqual(expected.encode(), message.encode());
  }
}
