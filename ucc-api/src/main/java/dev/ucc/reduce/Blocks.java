package dev.ucc.reduce;

import java.lang.foreign.MemorySegment;

/**
 * Two arrays of {@link #BYTES} each, which stay in the first-level cache, and a segment over each.
 *
 * @param <A> the arrays' type
 */
record Blocks<A>(A first, MemorySegment firstSegment, A second, MemorySegment secondSegment) {
  /** A multiple of every built-in accumulator's size. */
  static final int BYTES = 4096;
}
