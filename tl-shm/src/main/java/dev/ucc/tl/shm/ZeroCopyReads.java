package dev.ucc.tl.shm;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets peers read a buffer where it lies, in place of a copy in the team's segment. Each member
 * decides that for itself, and its cell says where the data is.
 *
 * <p>A lender's call ends only after all have read. It then vouches that the buffer was alive and
 * its call running all along, and a borrower's call ends only after that. So nobody returns what it
 * read from memory that was freed, or given back to a failed call's owner.
 */
final class ZeroCopyReads {
  /**
   * As a lender: the data is in the team's segment. Allocations are named by their serial, from 1.
   */
  static final long NONE = 0;

  /** As a lender: the data is at an address in the member's process. */
  static final long PROCESS = -1;

  private static final long MIN_ALLOCATION_BYTES = 4 * 1024;

  final ProcessAccess processes;

  private final TeamSegment segment;
  private final List<ShmAllocation> allocations = new ArrayList<>();
  private final boolean[] owing;
  private int debts;
  private boolean lent;

  ZeroCopyReads(TeamSegment segment, ProcessAccess processes) {
    this.segment = segment;
    this.processes = processes;
    owing = new boolean[segment.size];
  }

  List<ShmAllocation> allocations() {
    return allocations;
  }

  /**
   * Returns how a buffer can be lent, or {@link #NONE} if it cannot or a copy is cheaper.
   *
   * @param bytes how much a peer reads at a time
   * @param fromProcess whether peers may read it with a system call, if it is no allocation
   */
  long lender(MemorySegment buffer, long bytes, boolean fromProcess) {
    if (bytes < MIN_ALLOCATION_BYTES || !buffer.isNative()) {
      return NONE;
    }
    for (int i = 0; i < allocations.size(); i++) {
      if (allocations.get(i).holds(buffer)) {
        return allocations.get(i).serial();
      }
    }
    return fromProcess ? PROCESS : NONE;
  }

  /** Returns the offset by which peers find the start of a buffer. */
  long offsetOf(long lender, MemorySegment buffer) {
    lent = true;
    return buffer.address() - (lender == PROCESS ? 0 : allocation(lender).segment().address());
  }

  private ShmAllocation allocation(long serial) {
    for (int i = 0; i < allocations.size(); i++) {
      if (allocations.get(i).serial() == serial) {
        return allocations.get(i);
      }
    }
    throw new IllegalStateException("a buffer from Team.allocate was freed while a call used it");
  }

  /** Returns the memory that a peer has lent, or null if only a system call can reach it. */
  @Nullable MemorySegment borrow(int peer, long lender) {
    debts += owing[peer] ? 0 : 1;
    owing[peer] = true;
    return lender == PROCESS ? null : allocation(lender).part(peer);
  }

  /** Ends a call's loans in both directions, and returns whether they have ended. */
  boolean settle(long steps, MemorySegment source, MemorySegment destination) {
    if (lent) {
      if (!segment.haveConsumed(steps)) {
        return false;
      } else if (!source.scope().isAlive() || !destination.scope().isAlive()) {
        throw new IllegalStateException("a buffer's arena was closed while other ranks read it");
      }
      segment.announce(SegmentLayout.VOUCHED, steps);
      lent = false;
    }
    for (int peer = 0; debts > 0 && peer < owing.length; peer++) {
      if (owing[peer] && segment.announced(peer, SegmentLayout.VOUCHED) >= steps) {
        owing[peer] = false;
        debts--;
      }
    }
    return debts == 0;
  }
}
