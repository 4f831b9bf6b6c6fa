package dev.ucc.bootstrap;

import dev.ucc.net.FrameClient;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Compresses a long frame that the store sends to every rank. The p cards of a job go to p ranks,
 * and are nearly all alike. Only ranks unpack, so the store cannot be made to.
 */
final class FrameCompression {
  /** No message starts with this byte, as its tag is a small big-endian number. */
  private static final byte MARK = 1;

  private static final int LEAST_BYTES = 16 * 1024;

  private FrameCompression() {}

  static byte[] pack(byte[] frame) {
    if (frame.length < LEAST_BYTES) {
      return frame;
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    packed.write(MARK);
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      out.write(frame);
    } catch (IOException e) {
      throw new UncheckedIOException(e); // It writes to memory.
    }
    return packed.toByteArray();
  }

  /** Undoes {@link #pack}, or throws an {@link IllegalArgumentException}. */
  static byte[] unpack(byte[] frame) {
    if (frame.length == 0 || frame[0] != MARK) {
      return frame;
    }
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(frame, 1, frame.length - 1))) {
      return in.readNBytes(FrameClient.MAX_FRAME_BYTES);
    } catch (IOException e) {
      throw new IllegalArgumentException("a compressed message is damaged: " + e.getMessage(), e);
    }
  }
}
