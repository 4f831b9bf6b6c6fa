package dev.ucc.training;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Reads and writes host memory of any real type as doubles, a block at a time. */
final class Reals {
  /** The elements of a block, which with its neighbours fits a core's cache. */
  static final int BLOCK = 2048;

  static final List<DataType> TYPES =
      List.of(DataType.FLOAT32, DataType.FLOAT64, DataType.FLOAT16, DataType.BFLOAT16);

  /** The block that was last read, or is to be written. */
  final double[] values = new double[BLOCK];

  private final float[] floats = new float[BLOCK];
  private final short[] halves = new short[BLOCK];

  /** Returns the length of the block that starts at an element. */
  static int length(long start, long count) {
    return (int) Math.min(BLOCK, count - start);
  }

  /** Returns zeroed native memory that lasts while it is reachable. */
  static Buffer allocate(DataType type, long count) {
    return Buffer.of(Arena.ofAuto().allocate(count * type.byteSize(), Long.BYTES), type);
  }

  void read(MemorySegment memory, DataType type, long start, int length) {
    long offset = start * type.byteSize();
    if (type.equals(DataType.FLOAT64)) {
      MemorySegment.copy(memory, JAVA_DOUBLE_UNALIGNED, offset, values, 0, length);
    } else if (type.equals(DataType.FLOAT32)) {
      MemorySegment.copy(memory, JAVA_FLOAT_UNALIGNED, offset, floats, 0, length);
      for (int i = 0; i < length; i++) {
        values[i] = floats[i];
      }
    } else {
      MemorySegment.copy(memory, JAVA_SHORT_UNALIGNED, offset, halves, 0, length);
      boolean ieee = type.equals(DataType.FLOAT16);
      for (int i = 0; i < length; i++) {
        values[i] = ieee ? Float.float16ToFloat(halves[i]) : Float.intBitsToFloat(halves[i] << 16);
      }
    }
  }

  void write(MemorySegment memory, DataType type, long start, int length) {
    long offset = start * type.byteSize();
    if (type.equals(DataType.FLOAT64)) {
      MemorySegment.copy(values, 0, memory, JAVA_DOUBLE_UNALIGNED, offset, length);
    } else if (type.equals(DataType.FLOAT32)) {
      for (int i = 0; i < length; i++) {
        floats[i] = (float) values[i];
      }
      MemorySegment.copy(floats, 0, memory, JAVA_FLOAT_UNALIGNED, offset, length);
    } else {
      boolean ieee = type.equals(DataType.FLOAT16);
      for (int i = 0; i < length; i++) {
        halves[i] = ieee ? Float.floatToFloat16((float) values[i]) : toBfloat16((float) values[i]);
      }
      MemorySegment.copy(halves, 0, memory, JAVA_SHORT_UNALIGNED, offset, length);
    }
  }

  /** Rounds to nearest, ties to even. */
  private static short toBfloat16(float value) {
    int bits = Float.floatToIntBits(value);
    return (short) ((bits + 0x7FFF + ((bits >>> 16) & 1)) >>> 16);
  }

  /** Multiplies all elements. A factor of 0 gives zeros, whatever they were. */
  void scale(MemorySegment memory, DataType type, double factor) {
    if (factor == 0) {
      memory.fill((byte) 0);
      return;
    }
    long count = memory.byteSize() / type.byteSize();
    for (long start = 0; start < count; start += BLOCK) {
      int length = length(start, count);
      read(memory, type, start, length);
      for (int i = 0; i < length; i++) {
        values[i] *= factor;
      }
      write(memory, type, start, length);
    }
  }
}
