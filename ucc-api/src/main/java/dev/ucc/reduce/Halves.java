package dev.ucc.reduce;

import static dev.ucc.DataType.BFLOAT16;
import static dev.ucc.DataType.FLOAT16;
import static dev.ucc.DataType.FLOAT32;
import static dev.ucc.DataType.FLOAT64;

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
    int length = (int) Math.min(from.count(), Blocks.BYTES / Float.BYTES);
    Conversion conversion =
        isHalf(from.type())
            ? widening(from.type(), to.type(), length)
            : rounding(from.type(), to.type(), length);
    conversion.convert(from.segment(), 0, to.segment(), 0, from.segment().byteSize(), 1);
  }

  static void fromFloat16(short[] in, float[] out, int count, int ranks) {
    for (int i = 0; i < count; i++) {
      out[i] = Float.float16ToFloat(in[i]);
    }
  }

  /** Returns the loop that rounds to float16. The scratch array is as long as its input. */
  static BlockConversion.Loop<float[], short[]> toFloat16(float[] scratch) {
    return (in, out, count, _) -> {
      FloatReducers.canonicalise(in, scratch, count);
      for (int i = 0; i < count; i++) {
        out[i] = Float.floatToFloat16(in[i]);
      }
    };
  }

  static void fromBfloat16(short[] in, float[] out, int count, int ranks) {
    for (int i = 0; i < count; i++) {
      out[i] = Float.intBitsToFloat(in[i] << 16);
    }
  }

  static void toBfloat16(float[] in, short[] out, int count, int ranks) {
    for (int i = 0; i < count; i++) {
      int bits = Float.floatToIntBits(in[i]);
      out[i] = (short) ((bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16);
    }
  }

  private static Conversion widening(DataType half, DataType wide, int length) {
    Blocks<short[]> shorts = Blocks.single(new short[length], MemorySegment::ofArray);
    Blocks<float[]> floats = Blocks.single(new float[length], MemorySegment::ofArray);
    BlockConversion.Loop<short[], float[]> widen =
        half.equals(FLOAT16) ? Halves::fromFloat16 : Halves::fromBfloat16;
    if (wide.equals(FLOAT32)) {
      return new BlockConversion<>(shorts, Short.BYTES, floats, Float.BYTES, widen);
    }
    float[] between = floats.first();
    return new BlockConversion<>(
        shorts,
        Short.BYTES,
        Blocks.single(new double[length], MemorySegment::ofArray),
        Double.BYTES,
        (in, out, count, ranks) -> {
          widen.run(in, between, count, ranks);
          for (int i = 0; i < count; i++) {
            out[i] = between[i];
          }
        });
  }

  private static Conversion rounding(DataType wide, DataType half, int length) {
    Blocks<short[]> shorts = Blocks.single(new short[length], MemorySegment::ofArray);
    Blocks<float[]> floats = Blocks.single(new float[length], MemorySegment::ofArray);
    BlockConversion.Loop<float[], short[]> round =
        half.equals(FLOAT16) ? toFloat16(new float[length]) : Halves::toBfloat16;
    if (wide.equals(FLOAT32)) {
      return new BlockConversion<>(floats, Float.BYTES, shorts, Short.BYTES, round);
    }
    float[] between = floats.first();
    return new BlockConversion<>(
        Blocks.single(new double[length], MemorySegment::ofArray),
        Double.BYTES,
        shorts,
        Short.BYTES,
        (in, out, count, ranks) -> {
          for (int i = 0; i < count; i++) {
            between[i] = roundToOdd(in[i]);
          }
          round.run(between, out, count, ranks);
        });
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
