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
}
