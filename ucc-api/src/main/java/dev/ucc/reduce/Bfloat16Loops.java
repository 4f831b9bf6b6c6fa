package dev.ucc.reduce;

import dev.ucc.jit.SegmentCopy;
import java.lang.foreign.MemorySegment;

/**
 * Bfloat16 sums in loops over arrays. C2 vectorises neither a cast between shorts and ints nor one
 * between ints and floats. So an int holds two elements, whose sums lie apart as those of the low
 * and the high halves, and a copy turns ints into floats. Call with the progress lock held.
 */
final class Bfloat16Loops implements HalfSum.Loops {
  private static final int HIGH = 0xffff0000;
  private static final int WORDS = ArrayPair.BYTES / Integer.BYTES;

  private final ArrayPair<int[]> ints;
  private final ArrayPair<float[]> floats;
  private final ArrayPair<float[]> sums =
      ArrayPair.of(new float[WORDS], new float[WORDS], MemorySegment::ofArray);
  private final boolean average;

  Bfloat16Loops(boolean average, Workspace workspace) {
    this.ints = workspace.ints();
    this.floats = workspace.floats();
    this.average = average;
  }

  @Override
  public Combination pair() {
    return (left, leftOffset, right, rightOffset, out, outOffset, bytes) -> {
      for (long done = 0; done < bytes; done += ArrayPair.BYTES) {
        int step = (int) Math.min(ArrayPair.BYTES, bytes - done);
        add(left, leftOffset + done, step, true);
        add(right, rightOffset + done, step, false);
        finish(out, outOffset + done, step, 2);
      }
    };
  }

  @Override
  public void add(MemorySegment operand, long offset, int bytes, boolean first) {
    int words = Math.ceilDiv(bytes, Integer.BYTES);
    SegmentCopy.copy(operand, offset, ints.firstSegment(), 0, bytes);
    split(ints.first(), ints.second(), words);
    copy(ints, first ? sums : floats, words);
    if (!first) {
      addTo(sums.first(), floats.first(), words);
      addTo(sums.second(), floats.second(), words);
    }
  }

  @Override
  public void finish(MemorySegment out, long offset, int bytes, int ranks) {
    int words = Math.ceilDiv(bytes, Integer.BYTES);
    if (average) {
      FloatReducers.divide(sums.first(), sums.first(), words, ranks);
      FloatReducers.divide(sums.second(), sums.second(), words, ranks);
    }
    copy(sums, ints, words);
    round(ints.first(), words);
    round(ints.second(), words);
    join(ints.first(), ints.second(), words);
    SegmentCopy.copy(ints.firstSegment(), 0, out, offset, bytes);
  }

  private static void copy(ArrayPair<?> from, ArrayPair<?> to, long words) {
    SegmentCopy.copy(from.firstSegment(), 0, to.firstSegment(), 0, words * Integer.BYTES);
    SegmentCopy.copy(from.secondSegment(), 0, to.secondSegment(), 0, words * Integer.BYTES);
  }

  private static void split(int[] high, int[] low, int count) {
    for (int i = 0; i < count; i++) {
      int both = high[i];
      high[i] = both & HIGH;
      low[i] = both << 16;
    }
  }

  private static void addTo(float[] sums, float[] in, int count) {
    for (int i = 0; i < count; i++) {
      sums[i] += in[i];
    }
  }

  /** Leaves each float rounded in its high half. */
  private static void round(int[] floats, int count) {
    for (int i = 0; i < count; i++) {
      int bits = floats[i];
      int nan = (0x7f800000 - (bits & 0x7fffffff)) >> 31;
      bits ^= (bits ^ 0x7fc00000) & nan;
      floats[i] = bits + 0x7fff + ((bits >>> 16) & 1);
    }
  }

  private static void join(int[] high, int[] low, int count) {
    for (int i = 0; i < count; i++) {
      high[i] = (high[i] & HIGH) | (low[i] >>> 16);
    }
  }
}
