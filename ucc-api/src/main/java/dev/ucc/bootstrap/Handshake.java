package dev.ucc.bootstrap;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;

/**
 * The challenge and response that open a connection to a {@link Service}. All sizes are fixed. The
 * client proves itself first, so a stranger learns nothing that depends on the secret.
 *
 * <pre>
 * server: greeting = magic (4) | version (4) | nonce (16)
 * client: greeting | proof of both greetings (32)
 * server: proof of both greetings (32), or 32 zeros as a refusal
 * </pre>
 *
 * <p>A server that has no descriptor for the connection gives {@link #FULL} as its version, and its
 * limit on open files at the start of the nonce.
 */
final class Handshake {
  static final int VERSION = 1;
  static final int FULL = -2;
  static final int GREETING_BYTES = 24;
  static final int PROOF_BYTES = 32;
  static final int ANSWER_BYTES = GREETING_BYTES + PROOF_BYTES;

  private Handshake() {}

  static byte[] greeting(Service service) {
    byte[] greeting = Secret.randomBytes(GREETING_BYTES);
    ByteBuffer.wrap(greeting).putInt(service.magic).putInt(VERSION);
    return greeting;
  }

  static byte[] full(Service service, long limit) {
    return ByteBuffer.allocate(GREETING_BYTES)
        .putInt(service.magic)
        .putInt(FULL)
        .putLong(limit)
        .array();
  }

  static long limitOfFull(byte[] greeting) {
    return ByteBuffer.wrap(greeting).getLong(2 * Integer.BYTES);
  }

  /** Returns the version in a greeting, or -1 if it is none of this service. */
  static int version(Service service, byte[] greeting) {
    ByteBuffer in = ByteBuffer.wrap(greeting);
    return in.getInt() == service.magic ? in.getInt() : -1;
  }

  static byte[] answer(Secret secret, byte[] serverGreeting, byte[] clientGreeting) {
    byte[] answer = Arrays.copyOf(clientGreeting, ANSWER_BYTES);
    byte[] proof = proof(secret, "store client", serverGreeting, clientGreeting);
    System.arraycopy(proof, 0, answer, GREETING_BYTES, PROOF_BYTES);
    return answer;
  }

  static boolean admits(Service service, Secret secret, byte[] serverGreeting, byte[] answer) {
    return version(service, answer) == VERSION
        && MessageDigest.isEqual(
            answer, answer(secret, serverGreeting, Arrays.copyOf(answer, GREETING_BYTES)));
  }

  static byte[] serverProof(Secret secret, byte[] serverGreeting, byte[] answer) {
    return proof(secret, "store server", serverGreeting, Arrays.copyOf(answer, GREETING_BYTES));
  }

  private static byte[] proof(Secret secret, String role, byte[] server, byte[] client) {
    return secret.sign(role, new WireWriter().put(server).put(client).toBytes());
  }
}
