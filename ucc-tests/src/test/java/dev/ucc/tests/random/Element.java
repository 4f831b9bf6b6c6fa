package dev.ucc.tests.random;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.nativeOrder;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The type of each primitive array. The reference holds every value as a long: reals are small
 * whole numbers, so that their sums are exact in any order.
 */
@SuppressWarnings("ImmutableEnumChecker") // A DataType is immutable.
enum Element {
  BYTE(DataType.INT8),
  SHORT(DataType.INT16),
  CHAR(DataType.UINT16),
  INT(DataType.INT32),
  LONG(DataType.INT64),
  FLOAT(DataType.FLOAT32),
  DOUBLE(DataType.FLOAT64);

  final DataType type;

  Element(DataType type) {
    this.type = type;
  }

  boolean isReal() {
    return this == FLOAT || this == DOUBLE;
  }

  /** Returns a value that depends on all three numbers, so that misplaced data shows. */
  long value(int step, int origin, long index) {
    long bits = (((long) step << 44) + ((long) origin << 28) + index + 1) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L;
    return isReal() ? bits >> 44 : narrow(bits ^ (bits >>> 32));
  }

  long[] values(int step, int origin, int count) {
    long[] values = new long[count];
    for (int i = 0; i < count; i++) {
      values[i] = value(step, origin, i);
    }
    return values;
  }

  /** Wraps a result into the type's range. */
  long narrow(long value) {
    return switch (this) {
      case BYTE -> (byte) value;
      case SHORT -> (short) value;
      case CHAR -> (char) value;
      case INT -> (int) value;
      case LONG, FLOAT, DOUBLE -> value;
    };
  }

  /** Goes through an array, since a segment's own accessors are slow until they are compiled. */
  void write(Buffer buffer, long[] values) {
    ByteBuffer bytes = ByteBuffer.allocate(values.length * type.byteSize()).order(nativeOrder());
    for (long value : values) {
      switch (this) {
        case BYTE -> bytes.put((byte) value);
        case SHORT, CHAR -> bytes.putShort((short) value);
        case INT -> bytes.putInt((int) value);
        case LONG -> bytes.putLong(value);
        case FLOAT -> bytes.putFloat((float) value);
        case DOUBLE -> bytes.putDouble((double) value);
      }
    }
    buffer.segment().copyFrom(MemorySegment.ofArray(bytes.array()));
  }

  long[] read(Buffer buffer) {
    ByteBuffer bytes = ByteBuffer.wrap(buffer.segment().toArray(JAVA_BYTE)).order(nativeOrder());
    long[] values = new long[(int) buffer.count()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          switch (this) {
            case BYTE -> bytes.get();
            case SHORT -> bytes.getShort();
            case CHAR -> bytes.getChar();
            case INT -> bytes.getInt();
            case LONG -> bytes.getLong();
            case FLOAT -> whole(bytes.getFloat());
            case DOUBLE -> whole(bytes.getDouble());
          };
    }
    return values;
  }

  /** Gives any other real a value that the reference never has. */
  private static long whole(double real) {
    return real == Math.rint(real) ? (long) real : Long.MIN_VALUE;
  }

  void assertHolds(long[] expected, Buffer buffer, String what) {
    long[] actual = read(buffer);
    if (!Arrays.equals(expected, actual)) {
      assertArrayEquals(expected, actual, what); // It is slower, and names the index.
    }
  }
}
