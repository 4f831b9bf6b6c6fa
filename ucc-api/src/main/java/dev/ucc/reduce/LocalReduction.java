package dev.ucc.reduce;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.spi.Reducer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Reduces one buffer into another outside any context, so any thread may call this. */
public final class LocalReduction {
  private static final int PIECE_BYTES = 64 << 10;

  private LocalReduction() {}

  /** Sets {@code right = left op right}, for buffers that have been checked. */
  public static void run(Buffer left, Buffer right, ReduceOp op) {
    Reducer reducer = new Reducers().get(right.type(), op);
    MemorySegment out = right.segment();
    int most = Math.clamp(right.count(), 1, Math.max(1, PIECE_BYTES / reducer.accumulatorBytes()));
    boolean plain = !reducer.widens() && !reducer.finishes();
    MemorySegment scratch =
        MemorySegment.ofArray(new byte[plain ? 0 : 2 * most * reducer.accumulatorBytes()]);
    MemorySegment[] operands = {left.segment(), out};
    long[] offsets = new long[2];
    for (long done = 0; done < right.count(); done += most) {
      int count = (int) Math.min(most, right.count() - done);
      long offset = done * reducer.elementBytes();
      if (plain) {
        reducer.combine(left.segment(), offset, out, offset, out, offset, count);
      } else {
        Arrays.fill(offsets, offset);
        reducer.reduce(operands, offsets, 2, out, offset, count, scratch);
      }
    }
  }
}
