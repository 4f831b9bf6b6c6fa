package dev.ucc.reduce;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Sums or averages operands of a 16-bit floating-point type in one pass over memory. The float32
 * sums never leave the first-level cache. Call with the progress lock held.
 *
 * @param pair reduces two operands
 * @param loops reduce any other number, or null to leave that to the single steps
 */
record HalfSum(Combination pair, @Nullable Loops loops) {
  /** One type's arithmetic, with room for the sums of {@link ArrayPair#BYTES} of elements. */
  interface Loops {
    /** Returns the whole reduction of two operands, from elements to elements. */
    Combination pair();

    /** Adds elements to the sums, or starts the sums with them. */
    void add(MemorySegment operand, long offset, int bytes, boolean first);

    /** Turns the sums into so many bytes of elements. */
    void finish(MemorySegment out, long offset, int bytes, int ranks);
  }

  /** Returns false, having done nothing, where the single steps are faster. */
  boolean reduce(
      MemorySegment[] operands,
      long[] offsets,
      int ranks,
      MemorySegment out,
      long outOffset,
      long bytes) {
    if (ranks == 2) {
      pair.combine(operands[0], offsets[0], operands[1], offsets[1], out, outOffset, bytes);
      return true;
    }
    if (loops == null) {
      return false;
    }
    for (long done = 0; done < bytes; done += ArrayPair.BYTES) {
      int step = (int) Math.min(ArrayPair.BYTES, bytes - done);
      for (int rank = 0; rank < ranks; rank++) {
        loops.add(operands[rank], offsets[rank] + done, step, rank == 0);
      }
      loops.finish(out, outOffset + done, step, ranks);
    }
    return true;
  }
}
