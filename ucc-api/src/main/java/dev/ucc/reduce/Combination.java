package dev.ucc.reduce;

import java.lang.foreign.MemorySegment;

/** A kernel that sets {@code out = left op right}. Call with the progress lock held. */
interface Combination {
  /** {@code out} is exactly an operand, or overlaps neither. */
  void combine(
      MemorySegment left,
      long leftOffset,
      MemorySegment right,
      long rightOffset,
      MemorySegment out,
      long outOffset,
      long bytes);
}
