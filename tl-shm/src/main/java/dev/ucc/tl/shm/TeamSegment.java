package dev.ucc.tl.shm;

import dev.ucc.jit.NotInlined;
import dev.ucc.spi.TlCall;
import java.lang.foreign.MemorySegment;

/**
 * One member's view of a team's file. All members count the same steps, call after call. In a step
 * a member may publish a cell, and that cell is written again only once all have consumed the step.
 */
final class TeamSegment {
  final SharedMemory memory;
  final SegmentLayout layout;
  final int rank;
  final int size;

  /** The first step of the running call, or of the next. */
  long firstStep;

  /** How many steps every other member was last seen to have consumed. */
  private long consumedByAll;

  private long consumedHere;

  TeamSegment(MemorySegment memory, int rank, int size) {
    this.memory = new SharedMemory(memory);
    this.layout = SegmentLayout.fitting(memory.byteSize(), size);
    this.rank = rank;
    this.size = size;
  }

  /** Returns whether every member has consumed so many steps. */
  boolean haveConsumed(long steps) {
    if (consumedByAll < steps) {
      long least = Long.MAX_VALUE;
      for (int peer = 0; peer < size && least >= steps; peer++) {
        if (peer != rank) {
          least = Math.min(least, memory.acquire(layout.part(peer) + SegmentLayout.CONSUMED));
        }
      }
      consumedByAll = least >= steps ? least : consumedByAll;
    }
    return consumedByAll >= steps && consumedHere >= steps;
  }

  /** Notes that all others have begun the running call, which spares a look at their counters. */
  void allHaveBegun() {
    consumedByAll = Math.max(consumedByAll, firstStep);
  }

  /**
   * Writes to a later step's cell, if it is free. Its first lines then come to this core while it
   * waits anyway, and publishing that step need not fetch them. Further lines gain nothing.
   */
  void claim(long step, boolean secondLine) {
    if (Math.min(consumedByAll, consumedHere) > step - SegmentLayout.CELLS) {
      long cell = layout.cell(rank, step);
      memory.set(cell + SegmentLayout.SIGNATURE, 0);
      if (secondLine) {
        memory.set(cell + SegmentLayout.LINE_BYTES, 0);
      }
    }
  }

  /** Returns where to put a step's data, or -1 while a peer may still read what is there. */
  long reserve(long step, long bytes) {
    int depth = SegmentLayout.fitsCell(bytes) ? SegmentLayout.CELLS : SegmentLayout.SLOTS;
    if (!haveConsumed(step - depth + 1)) {
      return -1;
    }
    return layout.data(rank, step, bytes);
  }

  /** Publishes a step whose data, of so many bytes, is where {@link #reserve} said. */
  void publish(long step, TlCall call, long bytes) {
    long cell = layout.cell(rank, step);
    if (!SegmentLayout.fitsCell(bytes)) {
      memory.set(cell + SegmentLayout.LENDER, ZeroCopyReads.NONE);
    }
    seal(cell, step, call);
  }

  /**
   * Publishes where a step's data lies in this member's own memory. Returns false if it must wait.
   */
  boolean publishLoan(long step, TlCall call, long lender, long offset, long strideBytes) {
    if (!haveConsumed(step - SegmentLayout.CELLS + 1)) {
      return false;
    }
    long cell = layout.cell(rank, step);
    memory.set(cell + SegmentLayout.LENDER, lender);
    memory.set(cell + SegmentLayout.LOAN_OFFSET, offset);
    memory.set(cell + SegmentLayout.LOAN_STRIDE, strideBytes);
    seal(cell, step, call);
    return true;
  }

  @NotInlined
  private void seal(long cell, long step, TlCall call) {
    memory.set(cell + SegmentLayout.SIGNATURE, call.signature(0));
    memory.set(cell + SegmentLayout.SIGNATURE + 8, call.signature(1));
    memory.set(cell + SegmentLayout.SIGNATURE + 16, call.signature(2));
    memory.release(cell, step + 1); // Pairs with the acquire in hasPublished.
  }

  /** Returns whether a peer has published a step, and throws if it did so for another call. */
  @NotInlined
  boolean hasPublished(int peer, long step, TlCall call, boolean fetchAhead) {
    long cell = layout.cell(peer, step);
    if (fetchAhead) {
      // Only a prefetch: the data's line then crosses between the cores beside the flag's.
      memory.acquire(cell + SegmentLayout.LINE_BYTES);
    }
    if (memory.acquire(cell) != step + 1) {
      return false;
    }
    call.checkSignature(
        peer,
        memory.get(cell + SegmentLayout.SIGNATURE),
        memory.get(cell + SegmentLayout.SIGNATURE + 8),
        memory.get(cell + SegmentLayout.SIGNATURE + 16));
    return true;
  }

  /** Returns a field of a cell that a peer has published. */
  long field(int peer, long step, long field) {
    return memory.get(layout.cell(peer, step) + field);
  }

  /** Says that this member reads nothing more of the steps up to and including this one. */
  void consume(long step) {
    consumedHere = step + 1;
    // Pairs with the acquire in haveConsumed.
    memory.release(layout.part(rank) + SegmentLayout.CONSUMED, step + 1);
  }

  /** Sets one of this member's counters or flags. */
  void announce(long field, long value) {
    memory.release(layout.part(rank) + field, value); // Pairs with announced.
  }

  long announced(int peer, long field) {
    return memory.acquire(layout.part(peer) + field);
  }
}
