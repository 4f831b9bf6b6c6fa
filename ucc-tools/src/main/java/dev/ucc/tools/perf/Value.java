package dev.ucc.tools.perf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.lang.foreign.MemorySegment;

/**
 * An element of any built-in type, with arithmetic that owes nothing to the library's kernels.
 *
 * @param second the imaginary part of a complex number, or the index of a pair
 */
record Value(double first, double second) {
  /** Combines this with a higher rank's value. An average is a sum until it is divided. */
  Value combine(ReduceOp op, Value other) {
    long left = (long) first;
    long right = (long) other.first;
    return switch (op.name()) {
      case "sum", "avg" -> new Value(first + other.first, second + other.second);
      case "prod" ->
          new Value(
              first * other.first - second * other.second,
              first * other.second + second * other.first);
      case "min", "minloc" -> other.first < first ? other : this;
      case "max", "maxloc" -> other.first > first ? other : this;
      case "land", "band" -> new Value((double) (left & right), 0);
      case "lor", "bor" -> new Value((double) (left | right), 0);
      case "lxor", "bxor" -> new Value((double) (left ^ right), 0);
      default -> throw new IllegalArgumentException(op + " cannot be checked");
    };
  }

  /** Stores this as an element, which rounds or wraps it as a reduction would. */
  void write(DataType type, MemorySegment memory, long offset) {
    String part = type.name().replaceFirst("^u|_.*", "");
    write(part, first, memory, offset);
    if (isComplex(type)) {
      write(part, second, memory, offset + type.byteSize() / 2);
    } else if (isPair(type)) {
      write("int32", second, memory, offset + type.byteSize() / 2);
    }
  }

  private static void write(String part, double value, MemorySegment memory, long offset) {
    switch (part) {
      case "int8" -> memory.set(JAVA_BYTE, offset, (byte) (long) value);
      case "int16" -> memory.set(JAVA_SHORT_UNALIGNED, offset, (short) (long) value);
      case "int32" -> memory.set(JAVA_INT_UNALIGNED, offset, (int) (long) value);
      case "int64" -> memory.set(JAVA_LONG_UNALIGNED, offset, (long) value);
      case "float16" ->
          memory.set(JAVA_SHORT_UNALIGNED, offset, Float.floatToFloat16((float) value));
      case "bfloat16" -> {
        int bits = Float.floatToIntBits((float) value);
        memory.set(
            JAVA_SHORT_UNALIGNED, offset, (short) ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16));
      }
      case "float32" -> memory.set(JAVA_FLOAT_UNALIGNED, offset, (float) value);
      case "float64" -> memory.set(JAVA_DOUBLE_UNALIGNED, offset, value);
      default -> throw new IllegalArgumentException(part + " cannot be checked");
    }
  }

  /**
   * Returns whether a byte of an element holds nothing, so that a collective may leave it alone.
   */
  static boolean isPadding(DataType type, int byteInElement) {
    return isPair(type)
        && (byteInElement >= type.byteSize() / 2 + Integer.BYTES
            || (type.equals(DataType.INT16_INDEX) && byteInElement / Short.BYTES == 1));
  }

  static boolean isComplex(DataType type) {
    return type.name().endsWith("_complex");
  }

  static boolean isPair(DataType type) {
    return ReduceOp.MINLOC.supports(type);
  }
}
