package dev.ucc.reduce;

import dev.ucc.jit.SegmentCopy;

/**
 * Converts between bfloat16 and float32 two at a time: an int holds two halves and a long two
 * floats. C2 vectorises casts between those types, but none from or to a short.
 */
final class Bfloat16Conversions {
  /** Multiplying by this repeats an int in both halves of a long. */
  private static final long BOTH = 0x1_0000_0001L;

  private static final long SIGNS = 0x8000_0000_8000_0000L;
  private static final long FRACTIONS = 0x007f_ffffL * BOTH;
  private static final long NANS = 0x7fc0_0000L * BOTH;

  private Bfloat16Conversions() {}

  static BlockConversion<?, ?> widening(ArrayPair<int[]> ints, ArrayPair<long[]> longs) {
    return new BlockConversion<>(
        ints,
        Short.BYTES,
        longs,
        Float.BYTES,
        (in, out, count, _) -> widen(in, out, (count + 1) / 2));
  }

  static BlockConversion<?, ?> rounding(ArrayPair<long[]> longs, ArrayPair<int[]> ints) {
    return new BlockConversion<>(
        longs, Float.BYTES, ints, Short.BYTES, (in, out, count, _) -> round(in, out, count));
  }

  /** Returns the conversion that divides by the ranks and then rounds. */
  static BlockConversion<?, ?> averaging(Workspace workspace) {
    ArrayPair<float[]> floats = workspace.floats();
    ArrayPair<long[]> longs = workspace.longs();
    return new BlockConversion<>(
        floats,
        Float.BYTES,
        workspace.ints(),
        Short.BYTES,
        (in, out, count, ranks) -> {
          FloatReducers.divide(in, in, count, ranks);
          SegmentCopy.copy(
              floats.firstSegment(), 0, longs.firstSegment(), 0, (long) count * Float.BYTES);
          round(longs.first(), out, count);
        });
  }

  private static void widen(int[] in, long[] out, int pairs) {
    for (int i = 0; i < pairs; i++) {
      long both = in[i];
      out[i] = ((both << 16) & 0xffff_0000L) | ((both << 32) & 0xffff_0000_0000_0000L);
    }
  }

  private static void round(long[] in, int[] out, int count) {
    int pairs = (count + 1) / 2;
    canonicalise(in, pairs);
    narrow(in, out, pairs);
  }

  private static void canonicalise(long[] floats, int pairs) {
    for (int i = 0; i < pairs; i++) {
      long bits = floats[i];
      long signIfNan = ((bits & ~SIGNS) + FRACTIONS) & SIGNS;
      floats[i] = bits ^ ((bits ^ NANS) & ((signIfNan << 1) - (signIfNan >>> 31)));
    }
  }

  /** With NaN canonical, neither float carries into the other. */
  private static void narrow(long[] in, int[] out, int pairs) {
    for (int i = 0; i < pairs; i++) {
      long bits = in[i] + 0x7fff * BOTH + ((in[i] >>> 16) & BOTH);
      out[i] = (int) (((bits >>> 16) & 0xffffL) | ((bits >>> 32) & 0xffff_0000L));
    }
  }
}
