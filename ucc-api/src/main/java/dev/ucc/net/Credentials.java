package dev.ucc.net;

import dev.ucc.net.HandshakeMessage.Kind;
import java.io.IOException;
import java.net.ProtocolException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Signs and checks handshake messages with the job's secret. A proof covers the job, the whole
 * message, the receiver's nonce and any TLS session, so it is of no use in another job, pair, step
 * or connection.
 */
public final class Credentials {
  /** Stands for the receiver's nonce before it has sent one. */
  public static final UUID NO_NONCE = new UUID(0, 0);

  static final byte[] NO_SESSION = {};

  private final Service service;
  private final String jobId;
  private final UnaryOperator<byte[]> hmac;
  private final SecureRandom random = new SecureRandom();
  private @Nullable TlsKeys keys;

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

  /** Starts TLS on a socket. Only this loads its classes. */
  TlsStream startTls(Endpoint socket, boolean caller) throws IOException {
    try {
      if (keys == null) {
        keys = new TlsKeys();
      }
      return new TlsStream(keys.newEngine(caller), socket);
    } catch (GeneralSecurityException | IOException | RuntimeException e) {
      throw new ProtocolException("this JVM cannot use TLS 1.3 (see UCC_ENCRYPT): " + e);
    }
  }

  UUID newNonce() {
    return new UUID(random.nextLong(), random.nextLong());
  }

  /** Takes the value that binds the proof to a TLS session, which is empty without one. */
  public HandshakeMessage sign(
      Kind kind, int caller, int listener, UUID nonce, UUID receiverNonce, byte[] session) {
    var blank =
        new HandshakeMessage(
            service.code, kind, caller, listener, nonce, new byte[HandshakeMessage.PROOF_BYTES]);
    WireWriter signed = new WireWriter().put(jobId).put(blank.encode());
    signed.put(receiverNonce.getMostSignificantBits()).put(receiverNonce.getLeastSignificantBits());
    signed.put(session);
    return new HandshakeMessage(
        service.code, kind, caller, listener, nonce, hmac.apply(signed.toBytes()));
  }

  /** Returns whether a message is the given step between the given ranks, from a member. */
  boolean verify(
      HandshakeMessage message,
      Kind kind,
      int caller,
      int listener,
      UUID receiverNonce,
      byte[] session) {
    HandshakeMessage expected =
        sign(kind, caller, listener, message.nonce(), receiverNonce, session);
    return MessageDigest.isEqual(expected.encode(), message.encode());
  }
}
