package dev.ucc.spi;

import java.lang.foreign.MemorySegment;

/**
 * The arithmetic of one type and operator: widen elements to accumulators, combine accumulators,
 * and finish them back to elements.
 *
 * <p>Offsets are in bytes and counts in elements. Segments may be of any kind and alignment; the
 * bits of a result do not depend on that. Call with the progress lock held.
 */
public interface Reducer {
  /** Returns the bytes of an element. */
  int elementBytes();

  /** Returns the bytes of an accumulator, which are never fewer. */
  int accumulatorBytes();

  /** Returns false if an element is an accumulator as it stands, so that widening only copies. */
  boolean widens();

  /** Returns false if what {@link #combine} gives is the result, so that finishing only copies. */
  boolean finishes();

  /** Turns elements into accumulators. The two ranges do not overlap. */
  void widen(MemorySegment elements, long offset, MemorySegment out, long outOffset, int count);

  /**
   * Sets {@code out = left op right}, with every NaN canonical. {@code out} may be exactly either
   * operand, and otherwise overlaps neither.
   */
  void combine(
      MemorySegment left,
      long leftOffset,
      MemorySegment right,
      long rightOffset,
      MemorySegment out,
      long outOffset,
      int count);

  /**
   * Turns accumulators into elements: divides an average by {@code ranks}, rounds, and makes NaN
   * canonical. The ranges do not overlap, or are the same if an accumulator has an element's size.
   */
  void finish(
      MemorySegment accumulators,
      long offset,
      MemorySegment out,
      long outOffset,
      int count,
      int ranks);

  /**
   * Widens the first {@code ranks} operands, combines them in that order and finishes the result.
   * The bits are those of the single steps, but a reducer that {@linkplain #widens() widens} is
   * faster this way. {@code out} may overlap an operand if it does not start after it.
   *
   * @param offsets where each operand's elements start
   * @param ranks at least 1
   * @param scratch room for two accumulators or more, apart from the other ranges; 32 KiB of native
   *     memory are best
   * @throws IllegalArgumentException if the scratch memory is too small
   */
  default void reduce(
      MemorySegment[] operands,
      long[] offsets,
      int ranks,
      MemorySegment out,
      long outOffset,
      int count,
      MemorySegment scratch) {
    long most = scratch.byteSize() / 2 / accumulatorBytes();
    if (most == 0) {
      throw new IllegalArgumentException(
          "reduce: %d bytes of scratch do not hold two accumulators of %d"
              .formatted(scratch.byteSize(), accumulatorBytes()));
    }
    long second = most * accumulatorBytes();
    for (long done = 0; done < count; done += most) {
      int step = (int) Math.min(most, count - done);
      long skip = done * elementBytes();
      MemorySegment sum = operands[0];
      long sumOffset = offsets[0] + skip;
      if (widens() || ranks == 1) {
        widen(sum, sumOffset, scratch, 0, step);
        sum = scratch;
        sumOffset = 0;
      }
      for (int rank = 1; rank < ranks; rank++) {
        if (widens()) {
          widen(operands[rank], offsets[rank] + skip, scratch, second, step);
          combine(sum, sumOffset, scratch, second, scratch, 0, step);
        } else {
          combine(sum, sumOffset, operands[rank], offsets[rank] + skip, scratch, 0, step);
        }
        sum = scratch;
        sumOffset = 0;
      }
      finish(scratch, 0, out, outOffset + skip, step, ranks);
    }
  }
}
