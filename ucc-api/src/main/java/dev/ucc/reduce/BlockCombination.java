package dev.ucc.reduce;

import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import java.lang.foreign.MemorySegment;

/**
 * Combines any kind of memory by copying it to arrays, a block at a time. C2 vectorises a loop over
 * arrays by itself, and such a loop is also the fastest before C2 has run.
 *
 * @param <A> the arrays' type
 */
record BlockCombination<A>(ArrayPair<A> blocks, int laneBytes, Loop<A> loop)
    implements Combination {
  /** Sets {@code a[i] = a[i] op b[i]}, and may overwrite {@code b}. */
  interface Loop<A> {
    void run(A a, A b, int length);
  }

  @Override
  @NotInlined
  public void combine(
      MemorySegment left,
      long leftOffset,
      MemorySegment right,
      long rightOffset,
      MemorySegment out,
      long outOffset,
      long bytes) {
    for (long done = 0; done < bytes; done += ArrayPair.BYTES) {
      int step = (int) Math.min(ArrayPair.BYTES, bytes - done);
      SegmentCopy.copy(left, leftOffset + done, blocks.firstSegment(), 0, step);
      SegmentCopy.copy(right, rightOffset + done, blocks.secondSegment(), 0, step);
      loop.run(blocks.first(), blocks.second(), step / laneBytes);
      SegmentCopy.copy(blocks.firstSegment(), 0, out, outOffset + done, step);
    }
  }
}
