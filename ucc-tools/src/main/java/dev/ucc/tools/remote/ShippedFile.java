package dev.ucc.tools.remote;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A file for another host's cache, where its content names it. Thread-safe. */
public final class ShippedFile {
  private interface Content {
    InputStream open() throws IOException;
  }

  private final Content content;
  private final String name;
  private final long sizeBytes;

  private ShippedFile(String fileName, Content content) throws IOException {
    this.content = content;
    MessageDigest digest = newDigest();
    try (InputStream in = content.open()) {
      sizeBytes = in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    }
    name = hex(digest) + "/" + fileName.replaceAll("[^\\w.-]", "_");
  }

  /** Returns a file, which is read again for each host that lacks it. */
  public static ShippedFile of(Path file) throws IOException {
    return new ShippedFile(String.valueOf(file.getFileName()), () -> Files.newInputStream(file));
  }

  static ShippedFile of(String fileName, byte[] bytes) throws IOException {
    return new ShippedFile(fileName, () -> new ByteArrayInputStream(bytes));
  }

  /** Returns its path within the cache, which no shell needs quoted. */
  public String name() {
    return name;
  }

  long sizeBytes() {
    return sizeBytes;
  }

  /** Writes the content. A file that has changed is left short, so that no cache takes it. */
  void writeTo(OutputStream out, Runnable onProgress) throws IOException {
    MessageDigest digest = newDigest();
    try (InputStream in = content.open()) {
      for (long left = sizeBytes; left > 0; onProgress.run()) {
        byte[] piece = in.readNBytes((int) Math.min(left, 1 << 16));
        digest.update(piece);
        left -= piece.length;
        if (piece.length == 0 || (left == 0 && !name.startsWith(hex(digest)))) {
          throw new IOException(Path.of(name).getFileName() + " changed while it was being sent");
        }
        out.write(piece);
      }
    }
    out.flush();
  }

  private static String hex(MessageDigest digest) {
    return HexFormat.of().formatHex(digest.digest(), 0, 16);
  }

  private static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
