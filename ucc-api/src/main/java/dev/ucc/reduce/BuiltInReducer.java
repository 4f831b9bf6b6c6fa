package dev.ucc.reduce;

import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.Reducer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A reducer made of up to three kernels. A step that has none only copies. A sum of halves also has
 * one for all three steps.
 */
record BuiltInReducer(
    int elementBytes,
    int accumulatorBytes,
    @Nullable Conversion widening,
    Combination combination,
    @Nullable Conversion finishing,
    @Nullable HalfSum halfSum)
    implements Reducer {

  BuiltInReducer(
      int elementBytes,
      int accumulatorBytes,
      @Nullable Conversion widening,
      Combination combination,
      @Nullable Conversion finishing) {
    this(elementBytes, accumulatorBytes, widening, combination, finishing, null);
  }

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
      SegmentCopy.copy(elements, offset, out, outOffset, bytes);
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
      SegmentCopy.copy(accumulators, offset, out, outOffset, bytes);
    } else {
      finishing.convert(accumulators, offset, out, outOffset, bytes, ranks);
    }
  }

  @Override
  public void reduce(
      MemorySegment[] operands,
      long[] offsets,
      int ranks,
      MemorySegment out,
      long outOffset,
      int count,
      MemorySegment scratch) {
    if (halfSum == null
        || !halfSum.reduce(operands, offsets, ranks, out, outOffset, (long) count * elementBytes)) {
      Reducer.super.reduce(operands, offsets, ranks, out, outOffset, count, scratch);
    }
  }
}
