package dev.ucc.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Reads a small file of UTF-8, with any line ending. */
public final class TextFile {
  private static final int MAX_BYTES = 1 << 20;

  private static final String ADVICE = "save it as UTF-8";

  private TextFile() {}

  /**
   * Returns the lines, without the invisible characters that pasting brings along. A stray byte is
   * harmless in a comment, so give {@link #checkDecoded} the rest.
   */
  public static List<String> lines(File file) throws IOException {
    byte[] bytes;
    try (InputStream in = new FileInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length > MAX_BYTES) {
      throw new IOException("it is larger than 1 MiB");
    }
    String text = new String(bytes, UTF_8);
    if (text.indexOf(0) >= 0) {
      throw new IOException("it is not text in UTF-8; " + ADVICE);
    }
    StringBuilder plain = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      // The byte order mark and the zero-width space are FORMAT; 0x1a ends a file from DOS.
      if (Character.getType(c) != Character.FORMAT && c != 0x1a) {
        plain.append(Character.isSpaceChar(c) ? ' ' : c);
      }
    }
    return plain.toString().lines().toList();
  }

  /**
   * Throws an {@link IllegalArgumentException} if a part of a line held a byte that is not UTF-8.
   */
  public static void checkDecoded(String text) {
    if (text.indexOf('\uFFFD') >= 0) {
      throw new IllegalArgumentException("the file has a byte here that is not UTF-8; " + ADVICE);
    }
  }
}
