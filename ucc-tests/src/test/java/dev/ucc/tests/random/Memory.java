package dev.ucc.tests.random;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.Team;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The buffers of one call, each in a random kind of memory. Closing overwrites and frees them, so a
 * peer that reads one after the call has ended gets a wrong result.
 */
final class Memory implements AutoCloseable {
  private enum Kind {
    ARRAY,
    SHARED,
    UNALIGNED_NATIVE,
    UNALIGNED_HEAP,
    NIO_HEAP,
    NIO_DIRECT,
    CONFINED
  }

  private static final List<Kind> FOR_BLOCKING = List.of(Kind.values());
  private static final List<Kind> FOR_POSTED = FOR_BLOCKING.subList(0, FOR_BLOCKING.size() - 1);

  private final SplittableRandom random;
  private final List<Kind> kinds;
  private final List<String> chosen = new ArrayList<>();
  private final List<Buffer> buffers = new ArrayList<>();
  private final List<Runnable> releases = new ArrayList<>();
  private Buffer allocated;

  Memory(SplittableRandom random, boolean blocking) {
    this.random = random;
    kinds = blocking ? FOR_BLOCKING : FOR_POSTED;
  }

  /** Calls {@link Team#allocate}, as all members must. Most later buffers are parts of it. */
  void allocate(Team team, Element element, int count) {
    Buffer whole = team.allocate(element.type, count);
    element.assertHolds(new long[count], whole, "newly allocated memory");
    releases.add(() -> team.free(whole));
    allocated = whole;
  }

  Buffer holding(Element element, long[] values) {
    Buffer buffer;
    if (allocated != null && allocated.count() >= values.length && random.nextInt(5) > 0) {
      chosen.add("ALLOCATED");
      buffer = allocated.slice(0, values.length);
      allocated = allocated.slice(values.length, allocated.count() - values.length);
    } else {
      Kind kind = Generator.pick(random, kinds);
      int offset = random.nextBoolean() ? 0 : random.nextInt(4);
      chosen.add(kind.name());
      buffer = create(kind, element, offset + values.length).slice(offset, values.length);
    }
    element.write(buffer, values);
    buffers.add(buffer);
    return buffer;
  }

  @SuppressWarnings("MustBeClosedChecker") // Closing this object closes the arenas.
  private Buffer create(Kind kind, Element element, int count) {
    DataType type = element.type;
    int bytes = count * type.byteSize();
    return switch (kind) {
      case ARRAY -> array(element, count);
      case SHARED -> Buffer.of(closedLater(Arena.ofShared()).allocate(bytes, 8), type);
      case CONFINED -> Buffer.of(closedLater(Arena.ofConfined()).allocate(bytes, 8), type);
      case UNALIGNED_NATIVE -> Buffer.of(Arena.ofAuto().allocate(bytes + 1L, 8).asSlice(1), type);
      case UNALIGNED_HEAP -> Buffer.of(MemorySegment.ofArray(new byte[bytes + 3]).asSlice(3), type);
      case NIO_HEAP -> nio(element, count);
      case NIO_DIRECT ->
          Buffer.of(ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder()), type);
    };
  }

  private Arena closedLater(Arena arena) {
    releases.add(arena::close);
    return arena;
  }

  private static Buffer array(Element element, int count) {
    return switch (element) {
      case BYTE -> Buffer.of(new byte[count]);
      case SHORT -> Buffer.of(new short[count]);
      case CHAR -> Buffer.of(new char[count]);
      case INT -> Buffer.of(new int[count]);
      case LONG -> Buffer.of(new long[count]);
      case FLOAT -> Buffer.of(new float[count]);
      case DOUBLE -> Buffer.of(new double[count]);
    };
  }

  private static Buffer nio(Element element, int count) {
    return switch (element) {
      case BYTE -> Buffer.of(ByteBuffer.allocate(count));
      case SHORT -> Buffer.of(ShortBuffer.allocate(count));
      case CHAR -> Buffer.of(CharBuffer.allocate(count));
      case INT -> Buffer.of(IntBuffer.allocate(count));
      case LONG -> Buffer.of(LongBuffer.allocate(count));
      case FLOAT -> Buffer.of(FloatBuffer.allocate(count));
      case DOUBLE -> Buffer.of(DoubleBuffer.allocate(count));
    };
  }

  @Override
  public void close() {
    buffers.forEach(buffer -> buffer.segment().fill((byte) 0x5A));
    releases.forEach(Runnable::run);
  }

  @Override
  public String toString() {
    return chosen.toString();
  }
}
