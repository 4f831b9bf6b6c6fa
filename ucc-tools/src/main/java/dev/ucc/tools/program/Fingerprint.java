package dev.ucc.tools.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/** Short texts that change whenever something that the compiler reads does. */
final class Fingerprint {
  private Fingerprint() {}

  static String ofText(String text) {
    return digest(text.getBytes(UTF_8));
  }

  /**
   * Returns the fingerprint of a jar, of one package's folder, or of their absence. A folder counts
   * as a whole, because a new file there can change what a name means.
   */
  static String of(Path path) {
    String[] names = path.toFile().list();
    if (names == null) {
      return ofFile(path);
    }
    Arrays.sort(names);
    StringBuilder listing = new StringBuilder();
    for (String name : names) {
      if (name.endsWith(".java") || name.endsWith(".class") || name.endsWith(".jar")) {
        listing.append(name).append('/').append(ofFile(path.resolve(name))).append('/');
      }
    }
    return ofText(listing.toString());
  }

  /** Sources count by content; binaries, which may be large, by size and time. */
  private static String ofFile(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return attributes.isRegularFile() && file.toString().endsWith(".java")
          ? digest(Files.readAllBytes(file))
          : attributes.size() + "@" + attributes.lastModifiedTime().to(NANOSECONDS);
    } catch (IOException _) {
      return "unreadable";
    }
  }

  private static String digest(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
