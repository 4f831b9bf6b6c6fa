package dev.ucc.reduce;

import dev.ucc.spi.Reducer;

/** The average of 64-bit integers. A sum has 128 bits: its low word, then its high word. */
final class LongAverage {
  private static final int SUM_BYTES = 2 * Long.BYTES;

  private LongAverage() {}

  static Reducer create(boolean unsigned, Workspace workspace) {
    ArrayPair<long[]> blocks = workspace.longs();
    BlockConversion.Loop<long[], long[]> extend =
        (in, out, count, _) -> extend(in, out, count, unsigned);
    return new BuiltInReducer(
        Long.BYTES,
        SUM_BYTES,
        new BlockConversion<>(blocks, Long.BYTES, blocks, SUM_BYTES, extend),
        new BlockCombination<>(blocks, Long.BYTES, LongAverage::sum),
        new BlockConversion<>(blocks, SUM_BYTES, blocks, Long.BYTES, LongAverage::divide));
  }

  private static void extend(long[] in, long[] out, int count, boolean unsigned) {
    for (int i = 0; i < count; i++) {
      out[2 * i] = in[i];
      out[2 * i + 1] = unsigned ? 0 : in[i] >> 63;
    }
  }

  private static void sum(long[] a, long[] b, int length) {
    for (int i = 0; i < length; i += 2) {
      long low = a[i] + b[i];
      long carry = ((a[i] & b[i]) | ((a[i] | b[i]) & ~low)) >>> 63;
      a[i] = low;
      a[i + 1] += b[i + 1] + carry;
    }
  }

  private static void divide(long[] in, long[] out, int count, int ranks) {
    for (int i = 0; i < count; i++) {
      long low = in[2 * i];
      long high = in[2 * i + 1];
      if (high == low >> 63) {
        out[i] = low / ranks;
      } else if (high < 0) {
        out[i] = -divideMagnitude(low == 0 ? -high : ~high, -low, ranks);
      } else {
        out[i] = divideMagnitude(high, low, ranks);
      }
    }
  }

  /** Long division by 32-bit digits. An average fits 64 bits, so {@code high < ranks}. */
  private static long divideMagnitude(long high, long low, int ranks) {
    long upper = (high << 32) | (low >>> 32);
    long lower = ((upper % ranks) << 32) | (low & 0xffffffffL);
    return ((upper / ranks) << 32) | (lower / ranks);
  }
}
