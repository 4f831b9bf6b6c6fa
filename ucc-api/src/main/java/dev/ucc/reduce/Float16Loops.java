package dev.ucc.reduce;

import dev.ucc.jit.SegmentCopy;
import java.lang.foreign.MemorySegment;

/**
 * Float16 arithmetic in loops over arrays. C2 vectorises them with the processor's own conversions,
 * which the Vector API lacks. Call with the progress lock held.
 */
final class Float16Loops implements HalfSum.Loops {
  private static final int SIGN = 0x8000;
  private static final int INFINITY = 0x7c00;
  private static final int NAN = 0x7e00;

  private final ArrayPair<short[]> shorts;
  private final float[] sums;
  private final boolean average;

  Float16Loops(boolean average, Workspace workspace) {
    this.shorts = workspace.shorts();
    this.sums = new float[ArrayPair.BYTES / Short.BYTES];
    this.average = average;
  }

  static void widen(short[] in, float[] out, int count, int ranks) {
    for (int i = 0; i < count; i++) {
      out[i] = Float.float16ToFloat(in[i]);
    }
  }

  /** Returns the conversion from float32, which divides by the ranks first for an average. */
  static BlockConversion<?, ?> rounding(
      boolean average, ArrayPair<float[]> floats, ArrayPair<short[]> shorts) {
    return new BlockConversion<>(
        floats,
        Float.BYTES,
        shorts,
        Short.BYTES,
        (in, out, count, ranks) -> round(in, out, shorts.first(), count, average ? ranks : 1));
  }

  @Override
  public Combination pair() {
    float scale = average ? 0.5f : 1;
    return new BlockCombination<>(
        shorts,
        Short.BYTES,
        (a, b, count) -> {
          addPair(a, b, count, scale);
          canonicalise(a, b, count);
        });
  }

  @Override
  public void add(MemorySegment operand, long offset, int bytes, boolean first) {
    SegmentCopy.copy(operand, offset, shorts.firstSegment(), 0, bytes);
    if (first) {
      widen(shorts.first(), sums, bytes / Short.BYTES, 1);
    } else {
      addTo(sums, shorts.first(), bytes / Short.BYTES);
    }
  }

  @Override
  public void finish(MemorySegment out, long offset, int bytes, int ranks) {
    round(sums, shorts.first(), shorts.second(), bytes / Short.BYTES, average ? ranks : 1);
    SegmentCopy.copy(shorts.firstSegment(), 0, out, offset, bytes);
  }

  private static void addPair(short[] a, short[] b, int count, float scale) {
    for (int i = 0; i < count; i++) {
      float sum = Float.float16ToFloat(a[i]) + Float.float16ToFloat(b[i]);
      a[i] = Float.floatToFloat16(sum * scale);
    }
  }

  private static void addTo(float[] sums, short[] in, int count) {
    for (int i = 0; i < count; i++) {
      sums[i] += Float.float16ToFloat(in[i]);
    }
  }

  private static void round(float[] in, short[] out, short[] scratch, int count, int divisor) {
    if (divisor != 1) {
      FloatReducers.divide(in, in, count, divisor);
    }
    narrow(in, out, count);
    canonicalise(out, scratch, count);
  }

  private static void narrow(float[] in, short[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Float.floatToFloat16(in[i]);
    }
  }

  /** Two loops, since C2 vectorises a right shift only of shorts that come straight from memory. */
  private static void canonicalise(short[] halves, short[] negativeIfNan, int count) {
    for (int i = 0; i < count; i++) {
      negativeIfNan[i] = (short) (INFINITY - (halves[i] & (SIGN - 1)));
    }
    for (int i = 0; i < count; i++) {
      halves[i] = (short) (halves[i] ^ ((halves[i] ^ NAN) & (negativeIfNan[i] >> 15)));
    }
  }
}
