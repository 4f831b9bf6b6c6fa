package dev.ucc.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Reads what {@link WireWriter} wrote. Every length is checked against the bytes that are really
 * there before anything is allocated; a bad one gives an {@link IllegalArgumentException}.
 */
public final class WireReader {
  private final ByteBuffer in;

  public WireReader(byte[] message) {
    in = ByteBuffer.wrap(message);
  }

  public int getInt() {
    return need(Integer.BYTES).getInt();
  }

  public long getLong() {
    return need(Long.BYTES).getLong();
  }

  public boolean getBoolean() {
    return need(1).get() != 0;
  }

  public byte[] getBytes() {
    byte[] value = new byte[getLength(1)];
    in.get(value);
    return value;
  }

  public String getString() {
    return new String(getBytes(), UTF_8);
  }

  public List<byte[]> getList() {
    List<byte[]> values = new ArrayList<>();
    for (int i = getLength(Integer.BYTES); i > 0; i--) {
      values.add(getBytes());
    }
    return values;
  }

  public List<Integer> getInts() {
    List<Integer> values = new ArrayList<>();
    for (int i = getLength(Integer.BYTES); i > 0; i--) {
      values.add(getInt());
    }
    return values;
  }

  /** Reads a count, and so many items, each of at least four bytes. */
  public <T> List<T> getAll(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int i = getLength(Integer.BYTES); i > 0; i--) {
      items.add(item.get());
    }
    return items;
  }

  /** Reads the number of items that follow, each of at least {@code itemBytes}. */
  public int getLength(int itemBytes) {
    int length = getInt();
    need((long) length * itemBytes);
    return length;
  }

  /** Checks that nothing is left over. */
  public void end() {
    if (in.hasRemaining()) {
      throw new IllegalArgumentException(in.remaining() + " bytes follow the message");
    }
  }

  private ByteBuffer need(long bytes) {
    if (bytes < 0 || bytes > in.remaining()) {
      throw new IllegalArgumentException(
          "the message claims " + bytes + " more bytes, but has " + in.remaining());
    }
    return in;
  }
}
