package dev.ucc.tl.shm;

import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.Reducer;
import dev.ucc.spi.TlCall;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Combines a step's located pieces and this member's own in rank order, into the destination. */
final class OrderedReduction {
  private static final int BLOCK_BYTES = SegmentLayout.MAX_SLOT_BYTES;
  private static final long SUM = 0;
  private static final long OPERAND = BLOCK_BYTES;
  static final long SCRATCH_BYTES = 3L * BLOCK_BYTES;

  /** {@link #reduce} parts the scratch memory into accumulators and what it fetches from peers. */
  private static final long ACCUMULATOR_BYTES = 32 << 10;

  private static final long FETCHED_BYTES = SCRATCH_BYTES - ACCUMULATOR_BYTES;

  private final PeerData parcels;
  private final int rank;
  private final MemorySegment scratch;
  private final MemorySegment accumulators;
  private MemorySegment[] operands = {};
  private long[] offsets = {};

  /** Where in the memory that {@link #operand} last returned the elements start. */
  private long operandOffset;

  OrderedReduction(PeerData parcels, int rank, ShmContext context) {
    this.parcels = parcels;
    this.rank = rank;
    scratch = context.scratch();
    accumulators = scratch.asSlice(0, ACCUMULATOR_BYTES);
  }

  /**
   * Combines the pieces of the ranks below {@code ranks}.
   *
   * @param mayOverlap whether the result may overlap this member's own piece other than exactly
   */
  @NotInlined
  void run(
      TlCall call, int ranks, long ownOffset, long resultOffset, long bytes, boolean mayOverlap)
      throws IOException {
    Reducer reducer = call.reducer();
    if (reducer.widens() || reducer.finishes()) {
      reduce(call, ranks, ownOffset, resultOffset, bytes);
      return;
    }
    MemorySegment result = call.destination();
    boolean straight = !mayOverlap && ranks > 1;
    int count = (int) bytes / reducer.elementBytes();
    MemorySegment left = operand(call, 0, ownOffset, 0, bytes, SUM);
    long leftOffset = operandOffset;
    for (int member = 1; member < ranks; member++) {
      MemorySegment right = operand(call, member, ownOffset, 0, bytes, OPERAND);
      boolean last = straight && member == ranks - 1;
      reducer.combine(
          left,
          leftOffset,
          right,
          operandOffset,
          last ? result : scratch,
          last ? resultOffset : SUM,
          count);
      left = scratch;
      leftOffset = SUM;
    }
    if (!straight) {
      SegmentCopy.copy(left, leftOffset, result, resultOffset, bytes);
    }
  }

  /**
   * Hands the reducer all pieces at once, so that accumulators stay in the cache. A result that
   * overlaps this member's piece never starts after it.
   */
  private void reduce(TlCall call, int ranks, long ownOffset, long resultOffset, long bytes)
      throws IOException {
    if (operands.length < ranks) {
      operands = new MemorySegment[ranks];
      offsets = new long[ranks];
    }
    int fetched = 0;
    for (int member = 0; member < ranks; member++) {
      fetched += member != rank && parcels.memory(member) == null ? 1 : 0;
    }
    int elementBytes = call.reducer().elementBytes();
    long share =
        fetched * bytes <= FETCHED_BYTES ? bytes : Long.highestOneBit(FETCHED_BYTES / fetched);
    for (long done = 0; done < bytes; done += share) {
      long length = Math.min(share, bytes - done);
      long free = ACCUMULATOR_BYTES;
      for (int member = 0; member < ranks; member++) {
        operands[member] = operand(call, member, ownOffset, done, length, free);
        offsets[member] = operandOffset;
        free += member != rank && parcels.memory(member) == null ? share : 0;
      }
      call.reducer()
          .reduce(
              operands,
              offsets,
              ranks,
              call.destination(),
              resultOffset + done,
              (int) length / elementBytes,
              accumulators);
    }
    // The caller's buffer must not stay reachable.
    Arrays.fill(operands, 0, ranks, scratch);
  }

  /**
   * Returns the memory of a member's elements: where they lie, or else scratch at {@code spare}.
   */
  private MemorySegment operand(
      TlCall call, int member, long ownOffset, long skip, long bytes, long spare)
      throws IOException {
    MemorySegment memory = member == rank ? call.source() : parcels.memory(member);
    if (memory == null) {
      parcels.copy(member, skip, scratch, spare, bytes);
      operandOffset = spare;
      return scratch;
    }
    operandOffset = (member == rank ? ownOffset : parcels.offset(member)) + skip;
    return memory;
  }
}
