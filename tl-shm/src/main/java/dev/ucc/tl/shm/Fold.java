package dev.ucc.tl.shm;

import dev.ucc.spi.Reducer;
import dev.ucc.spi.TlCall;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** Combines a step's located pieces and this member's own in rank order, into the destination. */
final class Fold {
  private static final int BLOCK_BYTES = SegmentLayout.MAX_SLOT_BYTES;
  private static final long SUM = 0;
  private static final long OPERAND = BLOCK_BYTES;
  private static final long FETCHED = 2L * BLOCK_BYTES;
  static final long SCRATCH_BYTES = 3L * BLOCK_BYTES;

  private final Parcels parcels;
  private final int rank;
  private final MemorySegment scratch;

  /** Where in the memory that {@link #operand} last returned the accumulators start. */
  private long operandOffset;

  Fold(Parcels parcels, int rank, ShmContext context) {
    this.parcels = parcels;
    this.rank = rank;
    scratch = context.scratch();
  }

  /**
   * Combines the pieces of the ranks below {@code ranks}.
   *
   * @param mayOverlap whether the result may overlap this member's own piece other than exactly
   */
  void run(
      TlCall call, int ranks, long ownOffset, long resultOffset, long bytes, boolean mayOverlap)
      throws IOException {
    Reducer reducer = call.reducer();
    MemorySegment result = call.destination();
    int elementBytes = reducer.elementBytes();
    boolean widens = reducer.widens();
    boolean finishes = reducer.finishes();
    boolean straight = !finishes && !mayOverlap && ranks > 1;
    long blockBytes =
        widens ? (long) (BLOCK_BYTES / reducer.accumulatorBytes()) * elementBytes : bytes;
    for (long done = 0; done < bytes; done += blockBytes) {
      int length = (int) Math.min(blockBytes, bytes - done);
      int count = length / elementBytes;
      MemorySegment left = operand(call, widens, 0, ownOffset, done, length, SUM);
      long leftOffset = operandOffset;
      for (int member = 1; member < ranks; member++) {
        MemorySegment right = operand(call, widens, member, ownOffset, done, length, OPERAND);
        boolean last = straight && member == ranks - 1;
        reducer.combine(
            left,
            leftOffset,
            right,
            operandOffset,
            last ? result : scratch,
            last ? resultOffset + done : SUM,
            count);
        left = scratch;
        leftOffset = SUM;
      }
      if (finishes) {
        reducer.finish(left, leftOffset, result, resultOffset + done, count, ranks);
      } else if (!straight) {
        Memory.copy(left, leftOffset, result, resultOffset + done, length);
      }
    }
  }

  /** Returns a member's elements as accumulators: where they lie, or else in a scratch block. */
  private MemorySegment operand(
      TlCall call, boolean widens, int member, long ownOffset, long skip, int bytes, long block)
      throws IOException {
    MemorySegment memory = member == rank ? call.source() : parcels.memory(member);
    operandOffset = (member == rank ? ownOffset : parcels.offset(member)) + skip;
    if (memory == null) {
      memory = scratch;
      operandOffset = widens ? FETCHED : block;
      parcels.copy(member, skip, scratch, operandOffset, bytes);
    }
    if (!widens) {
      return memory;
    }
    Reducer reducer = call.reducer();
    reducer.widen(memory, operandOffset, scratch, block, bytes / reducer.elementBytes());
    operandOffset = block;
    return scratch;
  }
}
