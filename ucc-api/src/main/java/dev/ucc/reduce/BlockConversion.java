package dev.ucc.reduce;

import dev.ucc.jit.SegmentCopy;
import java.lang.foreign.MemorySegment;

/**
 * Converts any kind of memory through arrays, like {@link BlockCombination}. Each value of {@code
 * fromBytes} gives one of {@code toBytes}.
 *
 * @param <I> the input array's type
 * @param <O> the output array's type
 */
record BlockConversion<I, O>(
    ArrayPair<I> from, int fromBytes, ArrayPair<O> to, int toBytes, Loop<I, O> loop)
    implements Conversion {
  /** Converts {@code count} values, and may overwrite its input. */
  interface Loop<I, O> {
    void run(I in, O out, int count, int ranks);
  }

  @Override
  public void convert(
      MemorySegment in, long inOffset, MemorySegment out, long outOffset, long inBytes, int ranks) {
    // Sizes are powers of two, and a 64-bit division would cost as much as a short conversion.
    long count = inBytes >> Integer.numberOfTrailingZeros(fromBytes);
    int blockCount = ArrayPair.BYTES >> Integer.numberOfTrailingZeros(Math.max(fromBytes, toBytes));
    for (long done = 0; done < count; done += blockCount) {
      long step = Math.min(blockCount, count - done);
      SegmentCopy.copy(in, inOffset + done * fromBytes, from.firstSegment(), 0, step * fromBytes);
      loop.run(from.first(), to.second(), (int) step, ranks);
      SegmentCopy.copy(to.secondSegment(), 0, out, outOffset + done * toBytes, step * toBytes);
    }
  }
}
