package dev.ucc.reduce;

import static dev.ucc.DataType.BFLOAT16;
import static dev.ucc.DataType.FLOAT16;
import static dev.ucc.DataType.FLOAT32;
import static dev.ucc.DataType.FLOAT64;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import java.lang.foreign.MemorySegment;

/**
 * Conversions between the 16-bit floating-point types and the wider ones. Rounding is to nearest,
 * ties to even, and gives the canonical NaN. Any thread may call this class.
 */
public final class Halves {
  private Halves() {}

  /** Returns whether one type is float16 or bfloat16, and the other float32 or float64. */
  public static boolean converts(DataType from, DataType to) {
    return (isHalf(from) && isWide(to)) || (isWide(from) && isHalf(to));
  }

  /** Converts between separate buffers of one count, whose types {@link #converts} accepts. */
  public static void convert(Buffer from, Buffer to) {
    int length = (int) Math.min(from.count(), ArrayPair.BYTES / Float.BYTES);
    Conversion conversion =
        isHalf(from.type()) ? widening(from.type(), length) : rounding(to.type(), length);
    MemorySegment in = from.segment();
    MemorySegment out = to.segment();
    if (from.type().equals(FLOAT32) || to.type().equals(FLOAT32)) {
      conversion.convert(in, 0, out, 0, in.byteSize(), 1);
      return;
    }
    float[] floats = new float[length];
    double[] doubles = new double[length];
    MemorySegment between = MemorySegment.ofArray(floats);
    for (long done = 0; done < from.count(); done += length) {
      int count = (int) Math.min(length, from.count() - done);
      if (isHalf(from.type())) {
        conversion.convert(in, done * Short.BYTES, between, 0, (long) count * Short.BYTES, 1);
        for (int i = 0; i < count; i++) {
          doubles[i] = floats[i];
        }
        MemorySegment.copy(doubles, 0, out, JAVA_DOUBLE_UNALIGNED, done * Double.BYTES, count);
      } else {
        MemorySegment.copy(in, JAVA_DOUBLE_UNALIGNED, done * Double.BYTES, doubles, 0, count);
        for (int i = 0; i < count; i++) {
          floats[i] = roundToOdd(doubles[i]);
        }
        conversion.convert(between, 0, out, done * Short.BYTES, (long) count * Float.BYTES, 1);
      }
    }
  }

  /** Returns the conversion to float32, with arrays for so many elements. */
  private static Conversion widening(DataType half, int length) {
    return half.equals(FLOAT16)
        ? new BlockConversion<>(
            shorts(length), Short.BYTES, floats(length), Float.BYTES, Float16Loops::widen)
        : Bfloat16Conversions.widening(halfPairs(length), floatPairs(length));
  }

  /** Returns the conversion from float32, with arrays for so many elements. */
  private static Conversion rounding(DataType half, int length) {
    return half.equals(FLOAT16)
        ? Float16Loops.rounding(false, floats(length), shorts(length))
        : Bfloat16Conversions.rounding(floatPairs(length), halfPairs(length));
  }

  private static ArrayPair<short[]> shorts(int length) {
    return ArrayPair.of(new short[length], new short[length], MemorySegment::ofArray);
  }

  private static ArrayPair<float[]> floats(int length) {
    return ArrayPair.single(new float[length], MemorySegment::ofArray);
  }

  private static ArrayPair<int[]> halfPairs(int length) {
    return ArrayPair.single(new int[(length + 1) / 2], MemorySegment::ofArray);
  }

  private static ArrayPair<long[]> floatPairs(int length) {
    return ArrayPair.single(new long[(length + 1) / 2], MemorySegment::ofArray);
  }

  /**
   * Of the two floats round an inexact value, returns the odd one. That is never a tie between two
   * halves, so rounding it gives what one rounding of the double would.
   */
  private static float roundToOdd(double value) {
    float nearest = (float) value;
    if (nearest == value || (Float.floatToRawIntBits(nearest) & 1) == 1) {
      return nearest;
    }
    return Math.nextAfter(nearest, value);
  }

  private static boolean isHalf(DataType type) {
    return type.equals(FLOAT16) || type.equals(BFLOAT16);
  }

  private static boolean isWide(DataType type) {
    return type.equals(FLOAT32) || type.equals(FLOAT64);
  }
}
