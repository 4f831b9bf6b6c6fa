package dev.ucc.tl.shm;

import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlTask;
import dev.ucc.tl.shm.ShmAlgorithm.Readers;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A collective in steps. In each a member gives, by publishing a chunk, and takes, by reading its
 * peers'. Giving runs ahead of taking as far as the board has room, so the two overlap.
 */
abstract class SteppedTask implements TlTask {
  /** The core must get to look at deadlines and other teams now and then. */
  private static final int MAX_TURNS = 16;

  /** Below this, a system call for each piece costs more than the copy that it saves. */
  private static final long MIN_PROCESS_BYTES = 32 * 1024;

  final Board board;
  final Loans loans;
  final Parcels parcels;
  final int rank;

  /** How many pieces a chunk has: one for each member, or one for all. */
  final int pieces;

  /** Whether any peer reads this member in the running call. */
  boolean isRead;

  /** The ranks that this member reads, apart from itself: from the first up to the end. */
  int firstSource;

  int endSource;

  /** Whether the running call's data takes just the cache line after its flag's. */
  boolean inSecondLine;

  /** The steps of the running call that this member has taken. */
  long taken;

  private final Readers readers;
  private final Costs.Meter meter;
  private @Nullable TlCall call;
  private long steps;
  private long given;
  private int awaitedSource;

  SteppedTask(ShmAlgorithm algorithm, Board board, Loans loans, ShmContext context) {
    this.board = board;
    this.loans = loans;
    parcels = new Parcels(board, loans, context);
    rank = board.rank;
    pieces = algorithm.divided() ? board.size : 1;
    readers = algorithm.readers();
    meter = new Costs.Meter(readers != Readers.ALL_READ_ALL);
  }

  /** Prepares for a call, and returns its number of steps, which is the same on all members. */
  abstract long plan(TlCall call) throws IOException;

  /** Publishes the call's step of that index, or returns false if it cannot yet. */
  abstract boolean give(TlCall call, long index, long step);

  /** Reads a step that all sources have published. */
  abstract void take(TlCall call, long index, long step) throws IOException;

  @Override
  @SuppressWarnings("ReferenceEquality") // Storing the same object again would cost a GC barrier.
  public final void start(TlCall started) {
    if (call != started) {
      call = started;
    }
    int root = started.root();
    firstSource = 0;
    endSource = board.size;
    isRead = true;
    if (readers == Readers.ALL_READ_ROOT) {
      isRead = rank == root;
      firstSource = root;
      endSource = root + 1;
    } else if (readers == Readers.ROOT_READS_ALL) {
      isRead = rank != root;
      endSource = isRead ? 0 : board.size;
    } else if (readers == Readers.HIGHER_READ_LOWER) {
      isRead = rank < board.size - 1;
      endSource = rank;
    }
    steps = 0;
    given = 0;
    taken = 0;
    awaitedSource = firstSource;
  }

  @Override
  public final int progress() throws IOException {
    TlCall running = Objects.requireNonNull(call);
    // The first visit may be that of a post, which should return at once.
    int maxTurns = steps == 0 ? 1 : MAX_TURNS;
    if (steps == 0) {
      steps = plan(running);
    }
    long first = board.firstStep;
    int turns = 0;
    for (; taken < steps && turns < maxTurns; turns++) {
      meter.mark();
      boolean gave = given < steps && give(running, given, first + given);
      meter.afterGiving(gave);
      given += gave ? 1 : 0;
      if (gave && steps == 1) {
        board.claim(first + 1, inSecondLine);
      }
      if (taken < given && haveAllPublished(running, first + taken)) {
        take(running, taken, first + taken);
        meter.afterTaking();
        board.consume(first + taken++);
        awaitedSource = firstSource;
      } else if (!gave) {
        break;
      }
    }
    if (taken < steps || !loans.settle(first + steps, running.source(), running.destination())) {
      return turns > 0 ? WORKED : IDLE;
    }
    parcels.checkAllRead();
    if (meter.isOn()) {
      meter.stop(parcels.borrowedProcess, peersRead() > 0);
    }
    board.firstStep = first + steps;
    return DONE;
  }

  /**
   * Returns whether peers may read this member's process in the running call.
   *
   * @param pieceBytes how much they would read at a time
   * @param bytes a size of the call that all members agree on
   */
  final boolean offersProcess(long pieceBytes, long bytes) throws IOException {
    if (pieceBytes < MIN_PROCESS_BYTES) {
      return false;
    }
    // Every call counts, even before the way is open, so that the members' trials coincide.
    boolean lends = meter.next(bytes);
    boolean open = loans.processes.isOpen(bytes);
    if (!open || loans.processes.isForced()) {
      return open;
    }
    parcels.borrowedProcess = false;
    meter.start();
    return lends;
  }

  private int peersRead() {
    return endSource - firstSource - (rank >= firstSource && rank < endSource ? 1 : 0);
  }

  private boolean haveAllPublished(TlCall running, long step) {
    for (; awaitedSource < endSource; awaitedSource++) {
      if (awaitedSource != rank
          && !board.hasPublished(awaitedSource, step, running, inSecondLine)) {
        return false;
      }
    }
    if (peersRead() == board.size - 1) {
      board.allHaveBegun();
    }
    return true;
  }

  /** Returns the longest piece of whole elements, and if it can be of whole cache lines. */
  final long longestPiece(int elementBytes) {
    long elements = board.layout.slotBytes() / pieces / elementBytes;
    return (elements >= 64 ? elements & -64 : elements) * elementBytes;
  }

  /**
   * Publishes pieces that lie evenly in a buffer, as a loan or else as a copy.
   *
   * @param end where the buffer's data ends, which may cut the last pieces short
   */
  final boolean offer(
      TlCall running,
      long step,
      long lender,
      MemorySegment buffer,
      long offset,
      long strideBytes,
      long pieceBytes,
      int count,
      long end) {
    long bytes = SegmentLayout.chunkBytes(pieceBytes, count);
    if (lender != Loans.NONE && !SegmentLayout.fitsCell(bytes)) {
      return board.publishLoan(
          step, running, lender, loans.offsetOf(lender, buffer) + offset, strideBytes);
    }
    long area = board.reserve(step, bytes);
    if (area < 0) {
      return false;
    }
    for (int piece = 0; piece < count; piece++) {
      if (piece != rank || count == 1) {
        long start = offset + piece * strideBytes;
        Memory.copy(
            buffer,
            start,
            board.memory,
            area + SegmentLayout.pieceOffset(rank, piece, pieceBytes, count),
            Math.min(pieceBytes, end - start));
      }
    }
    board.publish(step, running, bytes);
    return true;
  }
}
