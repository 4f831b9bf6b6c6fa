package dev.ucc.tl.shm;

import dev.ucc.spi.TlCall;

/** Whom one member reads in a call, and its wait for them. */
final class ReadSet {
  /** Whether any peer reads this member. */
  boolean isRead;

  /** The ranks that this member reads, apart from itself: from the first up to the end. */
  int first;

  int end;

  private final TeamSegment segment;
  private final ShmAlgorithm.Readers readers;
  private int awaited;

  ReadSet(TeamSegment segment, ShmAlgorithm.Readers readers) {
    this.segment = segment;
    this.readers = readers;
  }

  void start(int root) {
    int rank = segment.rank;
    first = 0;
    end = segment.size;
    isRead = true;
    if (readers == ShmAlgorithm.Readers.ALL_READ_ROOT) {
      isRead = rank == root;
      first = root;
      end = root + 1;
    } else if (readers == ShmAlgorithm.Readers.ROOT_READS_ALL) {
      isRead = rank != root;
      end = isRead ? 0 : end;
    } else if (readers == ShmAlgorithm.Readers.HIGHER_READ_LOWER) {
      isRead = rank < end - 1;
      end = rank;
    }
    awaited = first;
  }

  /** Returns how many peers this member reads. */
  int count() {
    return end - first - (segment.rank >= first && segment.rank < end ? 1 : 0);
  }

  /** Returns whether all have published a step. After that, the wait is for another step. */
  boolean havePublished(TlCall call, long step, boolean inSecondLine) {
    for (; awaited != end; awaited++) {
      if (awaited != segment.rank && !segment.hasPublished(awaited, step, call, inSecondLine)) {
        return false;
      }
    }
    if (count() == segment.size - 1) {
      segment.allHaveBegun();
    }
    awaited = first;
    return true;
  }
}
