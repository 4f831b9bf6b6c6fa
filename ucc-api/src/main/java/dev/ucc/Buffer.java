package dev.ucc;

import static dev.ucc.Nulls.given;

import dev.ucc.reduce.Halves;
import dev.ucc.reduce.LocalReduction;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A typed view of memory, never a copy. Counts and offsets are in elements.
 *
 * <p>The ranks of one call may each use another kind of memory. Blocking calls accept a confined
 * arena's memory; posted calls need a shared, automatic or global arena.
 */
public final class Buffer {
  private static final String ARRAY = "Buffer.of: the array";
  private static final String NIO = "Buffer.of: the buffer";
  private static final String TYPE = "Buffer.of: the type";

  /** Memory that the JVM cannot read. */
  private record Device(MemoryType memoryType, long address, @Nullable Object owner) {}

  private final MemorySegment segment;
  private final @Nullable Device device;
  private final DataType type;
  private final long count;

  private Buffer(MemorySegment segment, DataType type, long count) {
    this.segment = segment;
    this.device = null;
    this.type = type;
    this.count = count;
  }

  private Buffer(Device device, DataType type, long count) {
    this.segment = MemorySegment.NULL;
    this.device = device;
    this.type = type;
    this.count = count;
  }

  /**
   * Views a device's memory by its raw address, such as a {@code CUdeviceptr}'s. Unlike the host's,
   * its numbers must be aligned to their size.
   */
  public static Buffer ofDevice(MemoryType memoryType, long address, DataType type, long count) {
    return ofDevice(memoryType, address, type, count, null);
  }

  /**
   * As {@link #ofDevice(MemoryType, long, DataType, long)}.
   *
   * @param owner an object whose collection would free the memory, to keep reachable with the view
   */
  public static Buffer ofDevice(
      MemoryType memoryType, long address, DataType type, long count, @Nullable Object owner) {
    long most = (1L << 56) / given(type, "Buffer.ofDevice: the type").byteSize();
    if (given(memoryType, "Buffer.ofDevice: the memory type").equals(MemoryType.HOST)) {
      throw new IllegalArgumentException(
          "Buffer.ofDevice: the memory type is host; view that as a MemorySegment");
    } else if (count < 0 || count > most) {
      throw new IllegalArgumentException(
          "Buffer.ofDevice: the count is " + count + "; it must be from 0 to " + most);
    } else if (address == 0 && count > 0) {
      throw new IllegalArgumentException("Buffer.ofDevice: the address is 0; allocate it first");
    }
    return aligned("Buffer.ofDevice", new Device(memoryType, address, owner), type, count);
  }

  /** A device's kernel faults on a number that is not aligned, and takes its context with it. */
  private static Buffer aligned(String operation, Device device, DataType type, long count) {
    int alignment =
        switch (type.family()) {
          case INTEGER, REAL -> type.byteSize();
          case COMPLEX -> type.byteSize() / 2;
          case PAIR, USER -> 1;
        };
    if (count > 0 && device.address() % alignment != 0) {
      throw new IllegalArgumentException(
          "%s: the address is 0x%x; on a device, that of %s elements must be a multiple of %d"
              .formatted(operation, device.address(), type, alignment));
    }
    return new Buffer(device, type, count);
  }

  /** Views an array as {@link DataType#INT8}. */
  public static Buffer of(byte[] array) {
    return new Buffer(MemorySegment.ofArray(given(array, ARRAY)), DataType.INT8, array.length);
  }

  /** Views an array as {@link DataType#INT16}. */
  public static Buffer of(short[] array) {
    return new Buffer(MemorySegment.ofArray(given(array, ARRAY)), DataType.INT16, array.length);
  }

  /** Views an array as {@link DataType#UINT16}. */
  public static Buffer of(char[] array) {
    return new Buffer(MemorySegment.ofArray(given(array, ARRAY)), DataType.UINT16, array.length);
  }

  /** Views an array as {@link DataType#INT32}. */
  public static Buffer of(int[] array) {
    return new Buffer(MemorySegment.ofArray(given(array, ARRAY)), DataType.INT32, array.length);
  }

  /** Views an array as {@link DataType#INT64}. */
  public static Buffer of(long[] array) {
    return new Buffer(MemorySegment.ofArray(given(array, ARRAY)), DataType.INT64, array.length);
  }

  /** Views an array as {@link DataType#FLOAT32}. */
  public static Buffer of(float[] array) {
    return new Buffer(MemorySegment.ofArray(given(array, ARRAY)), DataType.FLOAT32, array.length);
  }

  /** Views an array as {@link DataType#FLOAT64}. */
  public static Buffer of(double[] array) {
    return new Buffer(MemorySegment.ofArray(given(array, ARRAY)), DataType.FLOAT64, array.length);
  }

  /** Views a segment, at any alignment, which must hold a whole number of elements. */
  public static Buffer of(MemorySegment segment, DataType type) {
    long bytes = given(segment, "Buffer.of: the segment").byteSize();
    int size = given(type, TYPE).byteSize();
    // Adapters call this for every buffer of every call, and a shift is much quicker than dividing.
    long count =
        Integer.bitCount(size) == 1 ? bytes >> Integer.numberOfTrailingZeros(size) : bytes / size;
    if (count * size != bytes) {
      throw new IllegalArgumentException(
          "Buffer.of: %d bytes are not a whole number of %s elements, which take %d each"
              .formatted(bytes, type, type.byteSize()));
    }
    return new Buffer(segment, type, count);
  }

  /** Views the bytes from position to limit as {@link DataType#INT8}. */
  public static Buffer of(ByteBuffer buffer) {
    return of(buffer, DataType.INT8);
  }

  /**
   * Views the bytes from position to limit as any type. For elements of more than a byte, the
   * buffer must be in native order.
   */
  public static Buffer of(ByteBuffer buffer, DataType type) {
    return ofNio(buffer, given(buffer, NIO).order(), given(type, TYPE));
  }

  /** Views the elements from position to limit. The buffer must be in native order. */
  public static Buffer of(ShortBuffer buffer) {
    return ofNio(buffer, given(buffer, NIO).order(), DataType.INT16);
  }

  /** Views the elements from position to limit. The buffer must be in native order. */
  public static Buffer of(CharBuffer buffer) {
    return ofNio(buffer, given(buffer, NIO).order(), DataType.UINT16);
  }

  /** Views the elements from position to limit. The buffer must be in native order. */
  public static Buffer of(IntBuffer buffer) {
    return ofNio(buffer, given(buffer, NIO).order(), DataType.INT32);
  }

  /** Views the elements from position to limit. The buffer must be in native order. */
  public static Buffer of(LongBuffer buffer) {
    return ofNio(buffer, given(buffer, NIO).order(), DataType.INT64);
  }

  /** Views the elements from position to limit. The buffer must be in native order. */
  public static Buffer of(FloatBuffer buffer) {
    return ofNio(buffer, given(buffer, NIO).order(), DataType.FLOAT32);
  }

  /** Views the elements from position to limit. The buffer must be in native order. */
  public static Buffer of(DoubleBuffer buffer) {
    return ofNio(buffer, given(buffer, NIO).order(), DataType.FLOAT64);
  }

  private static Buffer ofNio(java.nio.Buffer buffer, ByteOrder order, DataType type) {
    if (type.byteSize() > 1 && !order.equals(ByteOrder.nativeOrder())) {
      throw new IllegalArgumentException(
          "Buffer.of: this %s buffer is %s, but the machine is %s; call order(ByteOrder.nativeOrder()) on the ByteBuffer first"
              .formatted(type, order, ByteOrder.nativeOrder()));
    }
    return of(MemorySegment.ofBuffer(buffer), type);
  }

  /** Returns the number of elements. */
  public long count() {
    return count;
  }

  /** Returns the elements' type. */
  public DataType type() {
    return type;
  }

  /** Returns where the bytes are. */
  public MemoryType memoryType() {
    return device == null ? MemoryType.HOST : device.memoryType();
  }

  /** Returns the number of bytes. */
  public long byteSize() {
    return count * type.byteSize();
  }

  /** Returns the first byte's address: on its device, or as {@link MemorySegment#address} does. */
  public long address() {
    return device == null ? segment.address() : device.address();
  }

  /**
   * Returns exactly the viewed bytes.
   *
   * @throws IllegalStateException if they are on a device
   */
  public MemorySegment segment() {
    if (device != null) {
      throw new IllegalStateException("segment: " + this + " has an address, but no segment");
    }
    return segment;
  }

  /** Views {@code count} elements, starting at element {@code offset}. */
  public Buffer slice(long offset, long count) {
    if (offset < 0 || count < 0 || count > this.count - offset) {
      throw new IllegalArgumentException(
          "slice: %d elements at offset %d are outside this buffer of %d"
              .formatted(count, offset, this.count));
    }
    if (device != null) {
      long start = device.address() + offset * type.byteSize();
      return new Buffer(new Device(device.memoryType(), start, device.owner()), type, count);
    }
    return new Buffer(
        segment.asSlice(offset * type.byteSize(), count * type.byteSize()), type, count);
  }

  /**
   * Views the same bytes as another type, without converting them: {@code Buffer.of(new
   * short[n]).as(DataType.BFLOAT16)}.
   */
  public Buffer as(DataType type) {
    int elementBytes = given(type, "as: the type").byteSize();
    if (byteSize() % elementBytes != 0) {
      throw new IllegalArgumentException(
          "as: %d bytes are not a whole number of %s elements, which take %d each"
              .formatted(byteSize(), type, elementBytes));
    }
    return device == null
        ? of(segment, type)
        : aligned("as", device, type, byteSize() / elementBytes);
  }

  /**
   * Fills this buffer from one of the same count. The same type is copied, even where the two
   * overlap. Float32 and float64 convert to and from float16 and bfloat16: to the nearest value,
   * ties to even, with every NaN rounded to the canonical one.
   *
   * @throws IllegalArgumentException for any other pair of types, different counts, a read-only
   *     buffer, or a conversion between overlapping buffers
   */
  public void copyFrom(Buffer source) {
    if (given(source, "copyFrom: the source").count != count) {
      throw cannotCopy(source, "the counts differ");
    } else if (device != null || source.device != null) {
      throw cannotCopy(source, "both must be in host memory");
    } else if (segment.isReadOnly()) {
      throw cannotCopy(source, "the destination is read-only");
    } else if (source.type.equals(type)) {
      segment.copyFrom(source.segment);
    } else if (!Halves.converts(source.type, type)) {
      throw cannotCopy(
          source, "only float32 and float64 convert, to and from float16 and bfloat16");
    } else if (segment.asOverlappingSlice(source.segment).isPresent()) {
      throw cannotCopy(source, "they overlap, and a conversion needs separate memory");
    } else {
      Halves.convert(source, this);
    }
  }

  /**
   * Sets {@code this[i] = left[i] op this[i]} for each element, as a reduction of two ranks would,
   * with {@code left} as rank 0. This involves no team.
   *
   * @throws IllegalArgumentException unless the two are separate host memory of one type and count,
   *     which the operator supports, and this one is writable
   */
  public void reduceFrom(Buffer left, ReduceOp op) {
    given(op, "reduceFrom: the operator");
    if (!given(left, "reduceFrom: the source").type.equals(type)) {
      throw cannotReduce(left, "the types differ");
    } else if (left.count != count) {
      throw cannotReduce(left, "the counts differ");
    } else if (!op.supports(type)) {
      throw cannotReduce(left, op + " does not apply to " + type);
    } else if (device != null || left.device != null) {
      throw cannotReduce(left, "both must be in host memory");
    } else if (segment.isReadOnly()) {
      throw cannotReduce(left, "the destination is read-only");
    } else if (segment.asOverlappingSlice(left.segment).isPresent()) {
      throw cannotReduce(left, "they overlap, and must be separate");
    }
    LocalReduction.run(left, this, op);
  }

  private IllegalArgumentException cannotReduce(Buffer left, String reason) {
    return new IllegalArgumentException(
        "reduceFrom: cannot reduce %s into %s: %s".formatted(left, this, reason));
  }

  private IllegalArgumentException cannotCopy(Buffer source, String reason) {
    return new IllegalArgumentException(
        "copyFrom: cannot copy %s to %s: %s".formatted(source, this, reason));
  }

  @Override
  public String toString() {
    return type + "[" + count + "]" + (device == null ? "" : " in " + memoryType() + " memory");
  }
}
