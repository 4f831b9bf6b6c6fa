package dev.ucc.config;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;

/** Reads a small text file in whichever encoding and line ending an editor gave it. */
public final class TextFile {
  private static final int MAX_BYTES = 1 << 20;

  private TextFile() {}

  /** Returns the lines, without the invisible characters that pasting brings along. */
  public static List<String> lines(File file) throws IOException {
    byte[] bytes;
    try (InputStream in = new FileInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length > MAX_BYTES) {
      throw new IOException("it is larger than 1 MiB");
    }
    String text = decode(bytes);
    if (text.indexOf(0) >= 0) {
      throw new IOException("it is not a text file");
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

  private static String decode(byte[] bytes) {
    if (bytes.length >= 4) {
      // Without a byte order mark, the zero bytes of a first character in ASCII tell as much.
      boolean little = bytes[1] == 0 || (bytes[0] == (byte) 0xff && bytes[1] == (byte) 0xfe);
      if (bytes[0] == 0 || (bytes[0] == (byte) 0xfe && bytes[1] == (byte) 0xff)) {
        return new String(bytes, bytes[1] == 0 ? UTF_32BE : UTF_16BE);
      } else if (little) {
        return new String(bytes, bytes[2] == 0 && bytes[3] == 0 ? UTF_32LE : UTF_16LE);
      }
    } else if (bytes.length == 2 && (bytes[0] & bytes[1] & 0xfe) == 0xfe) {
      return ""; // An empty file in UTF-16.
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, Charset.forName("windows-1252"));
    }
  }
}
