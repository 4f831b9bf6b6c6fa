package dev.ucc.reduce;

import dev.ucc.spi.Reducer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A reducer made of up to three kernels. A step that has none only copies. */
record BuiltInReducer(
    int elementBytes,
    int accumulatorBytes,
    @Nullable Conversion widening,
    Combination combination,
    @Nullable Conversion finishing)
    implements Reducer {

  BuiltInReducer(int elementBytes, Combination combination) {
    this(elementBytes, elementBytes, null, combination, null);
  }

  @Override
  public boolean widens() {
    return widening != null;
  }

  @Override
  public boolean finishes() {
    return finishing != null;
  }

  @Override
  public void widen(
      MemorySegment elements, long offset, MemorySegment out, long outOffset, int count) {
    long bytes = (long) count * elementBytes;
    if (widening == null) {
      Segments.copy(elements, offset, out, outOffset, bytes);
    } else {
      widening.convert(elements, offset, out, outOffset, bytes, 1);
    }
  }

  @Override
  public void combine(
      MemorySegment left,
      long leftOffset,
      MemorySegment right,
      long rightOffset,
      MemorySegment out,
      long outOffset,
      int count) {
    long bytes = (long) count * accumulatorBytes;
    combination.combine(left, leftOffset, right, rightOffset, out, outOffset, bytes);
  }

  @Override
  public void finish(
      MemorySegment accumulators,
      long offset,
      MemorySegment out,
      long outOffset,
      int count,
      int ranks) {
    long bytes = (long) count * accumulatorBytes;
    if (finishing == null) {
      Segments.copy(accumulators, offset, out, outOffset, bytes);
    } else {
      finishing.convert(accumulators, offset, out, outOffset, bytes, ranks);
    }
  }
}
