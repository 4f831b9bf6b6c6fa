package dev.ucc.tl.shm;

import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Where the peers' data of the current step lies: in the team's segment, in an allocation or a
 * process.
 */
final class PeerData {
  private final TeamSegment segment;
  private final ZeroCopyReads zeroCopy;
  private final ShmContext context;
  private final @Nullable MemorySegment[] borrowed;
  private final boolean[] inSegment;
  private final long[] offsets;

  /** Whether any piece has been found in a process since this was last reset. */
  boolean borrowedProcess;

  private int unreadable = -1;

  PeerData(TeamSegment segment, ZeroCopyReads zeroCopy, ShmContext context) {
    this.segment = segment;
    this.zeroCopy = zeroCopy;
    this.context = context;
    borrowed = new MemorySegment[segment.size];
    inSegment = new boolean[segment.size];
    offsets = new long[segment.size];
  }

  /**
   * Finds this member's piece of what a peer has published.
   *
   * @param pieces 1 if all read the same, or the team's size if each has its own piece
   */
  @NotInlined
  void locate(int peer, long step, long pieceBytes, int pieces) {
    long bytes = SegmentLayout.chunkBytes(pieceBytes, pieces);
    int index = pieces == 1 ? 0 : segment.rank;
    long lender =
        SegmentLayout.fitsCell(bytes)
            ? ZeroCopyReads.NONE
            : segment.field(peer, step, SegmentLayout.LENDER);
    inSegment[peer] = lender == ZeroCopyReads.NONE;
    if (lender == ZeroCopyReads.NONE) {
      offsets[peer] =
          segment.layout.data(peer, step, bytes)
              + SegmentLayout.pieceOffset(peer, segment.rank, pieceBytes, pieces);
    } else {
      borrowedProcess |= lender == ZeroCopyReads.PROCESS;
      borrowed[peer] = zeroCopy.borrow(peer, lender);
      offsets[peer] =
          segment.field(peer, step, SegmentLayout.LOAN_OFFSET)
              + index * segment.field(peer, step, SegmentLayout.LOAN_STRIDE);
    }
  }

  /** Returns the memory that holds a peer's piece, or null if only {@link #copy} can reach it. */
  @Nullable MemorySegment memory(int peer) {
    return inSegment[peer] ? segment.memory.bytes : borrowed[peer];
  }

  long offset(int peer) {
    return offsets[peer];
  }

  /** Copies from a peer's piece, starting {@code skip} bytes into it. */
  void copy(int peer, long skip, MemorySegment to, long offset, long bytes) throws IOException {
    MemorySegment from = memory(peer);
    if (from != null) {
      SegmentCopy.copy(from, offsets[peer] + skip, to, offset, bytes);
    } else if (to.isNative()) {
      read(peer, skip, to, offset, bytes);
    } else {
      read(peer, skip, context.scratch(), 0, bytes);
      SegmentCopy.copy(context.scratch(), 0, to, offset, bytes);
    }
  }

  private void read(int peer, long skip, MemorySegment to, long offset, long bytes)
      throws IOException {
    if (bytes > 0 && !zeroCopy.processes.read(peer, offsets[peer] + skip, to, offset, bytes)) {
      unreadable = peer;
    }
  }

  /**
   * Throws if a read has failed. Call once the lenders have vouched: if one has died or freed its
   * buffer, it never does, and that is then reported as the cause.
   */
  void checkAllRead() throws IOException {
    if (unreadable >= 0) {
      throw new IOException(
          "process_vm_readv cannot read rank %d's buffer; set %s=no"
              .formatted(unreadable, ShmTransport.READ_PEERS));
    }
  }
}
