package dev.ucc.reduce;

import java.lang.foreign.MemorySegment;
import java.util.function.Function;

/**
 * Two arrays of {@link #BYTES} each, which stay in the first-level cache, and a segment over each.
 *
 * @param <A> the arrays' type
 */
record ArrayPair<A>(A first, MemorySegment firstSegment, A second, MemorySegment secondSegment) {
  /** A multiple of every built-in accumulator's size. */
  static final int BYTES = 4096;

  static <A> ArrayPair<A> of(A first, A second, Function<A, MemorySegment> view) {
    return new ArrayPair<>(first, view.apply(first), second, view.apply(second));
  }

  /** Returns one array as both, for one side of a {@link BlockConversion}, which uses only one. */
  static <A> ArrayPair<A> single(A array, Function<A, MemorySegment> view) {
    MemorySegment segment = view.apply(array);
    return new ArrayPair<>(array, segment, array, segment);
  }
}
