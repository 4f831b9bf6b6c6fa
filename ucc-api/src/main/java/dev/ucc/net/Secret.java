package dev.ucc.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A job's secret. It is only ever used to sign, so it crosses no connection. Thread-safe. */
public final class Secret {
  private static final String ALGORITHM = "HmacSHA256";

  private final Mac mac;

  /** Takes a secret as it stands in the environment. */
  public Secret(String text) {

    try {
      mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(text.getBytes(UTF_8), ALGORITHM));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has " + ALGORITHM, e);
    }
  }

  /** Returns so many random bytes, in hexadecimal. */
  public static String randomHex(int bytes) {
    return HexFormat.of().formatHex(randomBytes(bytes));
  }

  static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    new SecureRandom().nextBytes(bytes);
    return bytes;
  }

  /** Signs a message. A signature made for one purpose is worthless for another. */
  public synchronized byte[] sign(String purpose, byte[] message) {
    return mac.doFinal(new WireWriter().put(purpose).put(message).toBytes());
  }
}
