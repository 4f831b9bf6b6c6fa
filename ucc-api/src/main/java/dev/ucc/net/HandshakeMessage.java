package dev.ucc.net;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/**
 * One step of the handshake. All have 64 bytes, big-endian, so there is no length to trust. Other
 * versions of the protocol must keep the size, the magic and the version's place.
 *
 * <pre>
 *  0       4         6         7      8        12         16      32      64
 *  | UCCN  | version | service | kind | caller | listener | nonce | proof |
 * </pre>
 *
 * @param service the code of the sender's {@link Service}
 * @param caller the rank that dialled, or {@link Dialer#ANONYMOUS}
 * @param listener the rank that it means to reach
 * @param nonce the sender's 128 random bits for this connection
 * @param proof from {@link Credentials}
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared or kept.
public record HandshakeMessage(
    byte service, Kind kind, int caller, int listener, UUID nonce, byte[] proof) {
  public static final int BYTES = 64;
  static final int PROOF_BYTES = 32;
  static final short VERSION = 1;

  private static final byte[] MAGIC = {'U', 'C', 'C', 'N'};

  /** The steps, in their order on a connection. */
  public enum Kind {
    /** From the caller. It could be a replay, so it earns only a challenge. */
    HELLO(1),
    /** From the listener, which proves itself over the caller's nonce. */
    CHALLENGE(2),
    /** From the caller, which proves itself over the listener's nonce. */
    RESPONSE(3),
    /** From the listener, which from now on will not drop the connection. */
    WELCOME(4),
    /** From the listener, unsigned, instead of a challenge: dialling again is of no use. */
    REFUSAL(5),
    /** From a listener that is out of descriptors, unsigned. The nonce ends with its limit. */
    FULL(6),
    /** As a hello, but TLS starts after the challenge, and carries the last two steps. */
    SECURE_HELLO(7);

    final byte code;

    Kind(int code) {
      this.code = (byte) code;
    }
  }

  public static HandshakeMessage refusal(Service service) {
    return unsigned(service, Kind.REFUSAL, 0);
  }

  static HandshakeMessage full(Service service, long limit) {
    return unsigned(service, Kind.FULL, limit);
  }

  private static HandshakeMessage unsigned(Service service, Kind kind, long detail) {
    return new HandshakeMessage(
        service.code, kind, 0, 0, new UUID(0, detail), new byte[PROOF_BYTES]);
  }

  public byte[] encode() {
    return ByteBuffer.allocate(BYTES)
        .put(MAGIC)
        .putShort(VERSION)
        .put(service)
        .put(kind.code)
        .putInt(caller)
        .putInt(listener)
        .putLong(nonce.getMostSignificantBits())
        .putLong(nonce.getLeastSignificantBits())
        .put(proof)
        .array();
  }

  /** Throws unless the first {@code count} bytes could start a message. */
  static void checkStart(byte[] bytes, int count) throws ProtocolException {
    int known = Math.min(count, MAGIC.length);
    if (!Arrays.equals(bytes, 0, known, MAGIC, 0, known)) {
      throw new ProtocolException("something other than UCC answered");
    }
  }

  public static HandshakeMessage decode(byte[] bytes) throws ProtocolException {
    if (bytes.length != BYTES) {
      throw new ProtocolException("a handshake message has 64 bytes, not " + bytes.length);
    }
    checkStart(bytes, BYTES);
    ByteBuffer in = ByteBuffer.wrap(bytes).position(MAGIC.length);
    int version = Short.toUnsignedInt(in.getShort());
    if (version != VERSION) {
      throw new ProtocolException(
          "it speaks version %d of the protocol, and this rank version %d"
              .formatted(version, VERSION));
    }
    byte service = in.get();
    Kind kind = kind(in.get());
    int caller = in.getInt();
    int listener = in.getInt();
    var nonce = new UUID(in.getLong(), in.getLong());
    var proof = new byte[PROOF_BYTES];
    in.get(proof);
    return new HandshakeMessage(service, kind, caller, listener, nonce, proof);
  }

  private static Kind kind(byte code) throws ProtocolException {
    for (Kind kind : Kind.values()) {
      if (kind.code == code) {
        return kind;
      }
    }
    throw new ProtocolException("it sent a handshake message of unknown kind " + code);
  }
}
