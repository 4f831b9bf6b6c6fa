package dev.ucc.reduce;

import java.lang.foreign.MemorySegment;

/** A kernel that widens or finishes. Call with the progress lock held. */
interface Conversion {
  /** Converts {@code inBytes} of input. Only the finish of an average uses {@code ranks}. */
  void convert(
      MemorySegment in, long inOffset, MemorySegment out, long outOffset, long inBytes, int ranks);
}
