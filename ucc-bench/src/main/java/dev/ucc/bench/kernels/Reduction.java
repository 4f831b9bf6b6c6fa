package dev.ucc.bench.kernels;

import dev.ucc.spi.Reducer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** All that a reduction of two ranks' elements asks of a reducer: widen, combine and finish. */
final class Reduction {
  private final Reducer reducer;
  private final int count;
  private final long half;
  private final MemorySegment wide;

  Reduction(Reducer reducer, int bytes, Arena arena) {
    this.reducer = reducer;
    count = bytes / reducer.elementBytes();
    half = reducer.widens() ? (long) count * reducer.accumulatorBytes() : 0;
    wide = arena.allocate(2 * half, 64);
  }

  void run(MemorySegment left, MemorySegment right, MemorySegment out) {
    if (reducer.widens()) {
      reducer.widen(left, 0, wide, 0, count);
      reducer.widen(right, 0, wide, half, count);
      reducer.combine(wide, 0, wide, half, wide, 0, count);
      reducer.finish(wide, 0, out, 0, count, 2);
    } else {
      reducer.combine(left, 0, right, 0, out, 0, count);
      if (reducer.finishes()) {
        reducer.finish(out, 0, out, 0, count, 2);
      }
    }
  }
}
