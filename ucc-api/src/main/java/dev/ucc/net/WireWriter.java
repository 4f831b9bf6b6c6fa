package dev.ucc.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Builds a message for {@link WireReader}: big-endian numbers, and arrays behind their length. */
public final class WireWriter {
  private ByteBuffer out = ByteBuffer.allocate(128);

  public WireWriter put(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  public WireWriter put(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  public WireWriter put(boolean value) {
    room(1).put((byte) (value ? 1 : 0));
    return this;
  }

  public WireWriter put(byte[] value) {
    put(value.length).room(value.length).put(value);
    return this;
  }

  public WireWriter put(String value) {
    return put(value.getBytes(UTF_8));
  }

  public WireWriter put(List<byte[]> values) {
    put(values.size());
    for (byte[] value : values) {
      put(value);
    }
    return this;
  }

  public WireWriter putInts(List<Integer> values) {
    put(values.size());
    for (int value : values) {
      put(value);
    }
    return this;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes(), out.position());
  }

  @SuppressWarnings("ByteBufferBackingArray") // It is allocated here, so it starts at offset 0.
  private byte[] bytes() {
    return out.array();
  }

  private ByteBuffer room(int bytes) {
    if (out.remaining() < bytes) {
      out =
          ByteBuffer.allocate(Math.max(2 * out.capacity(), out.position() + bytes)).put(out.flip());
    }
    return out;
  }
}
