package dev.ucc.reduce;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.spi.Reducer;
import java.lang.foreign.MemorySegment;

/** Reduces one buffer into another outside any context, so any thread may call this. */
public final class LocalReduction {
  private static final int PIECE_BYTES = 64 << 10;

  private LocalReduction() {}

  /** Sets {@code right = left op right}, for buffers that have been checked. */
  public static void run(Buffer left, Buffer right, ReduceOp op) {
    Reducer reducer = new Reducers().get(right.type(), op);
    int most = Math.clamp(right.count(), 1, Math.max(1, PIECE_BYTES / reducer.accumulatorBytes()));
    long half = reducer.widens() ? (long) most * reducer.accumulatorBytes() : 0;
    MemorySegment wide = MemorySegment.ofArray(new byte[(int) (2 * half)]);
    MemorySegment out = right.segment();
    for (long done = 0; done < right.count(); done += most) {
      int count = (int) Math.min(most, right.count() - done);
      long offset = done * reducer.elementBytes();
      if (reducer.widens()) {
        reducer.widen(left.segment(), offset, wide, 0, count);
        reducer.widen(out, offset, wide, half, count);
        reducer.combine(wide, 0, wide, half, wide, 0, count);
        reducer.finish(wide, 0, out, offset, count, 2);
      } else {
        reducer.combine(left.segment(), offset, out, offset, out, offset, count);
        if (reducer.finishes()) {
          reducer.finish(out, offset, out, offset, count, 2);
        }
      }
    }
  }
}
