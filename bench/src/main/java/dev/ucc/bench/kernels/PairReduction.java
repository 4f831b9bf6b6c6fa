package dev.ucc.bench.kernels;

import dev.ucc.spi.Reducer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** All that a reduction of two ranks' elements asks of a reducer: widen, combine and finish. */
final class PairReduction {
  private final Reducer reducer;
  private final int count;
  private final MemorySegment[] operands = {MemorySegment.NULL, MemorySegment.NULL};
  private final long[] offsets = new long[2];
  private final MemorySegment scratch;

  PairReduction(Reducer reducer, int bytes, Arena arena) {
    this.reducer = reducer;
    count = bytes / reducer.elementBytes();
    scratch = arena.allocate(32 * 1024, 64);
  }

  void run(MemorySegment left, MemorySegment right, MemorySegment out) {
    if (reducer.widens() || reducer.finishes()) {
      operands[0] = left;
      operands[1] = right;
      reducer.reduce(operands, offsets, 2, out, 0, count, scratch);
    } else {
      reducer.combine(left, 0, right, 0, out, 0, count);
    }
  }
}
