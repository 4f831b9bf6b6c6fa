package dev.ucc.tl.shm;

import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlTask;
import dev.ucc.tl.shm.ShmAlgorithm.Readers;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A collective in steps. In each a member gives, by publishing a chunk, and takes, by reading its
 * peers'. Giving runs ahead of taking as far as the team's segment has room, so the two overlap.
 */
abstract class SteppedTask implements TlTask {
  /** The core must get to look at deadlines and other teams now and then. */
  private static final int MAX_TURNS = 16;

  /** Below this, a system call for each piece costs more than the copy that it saves. */
  private static final long MIN_PROCESS_BYTES = 32 * 1024;

  final TeamSegment segment;
  final ZeroCopyReads zeroCopy;
  final PeerData parcels;
  final int rank;

  /** How many pieces a chunk has: one for each member, or one for all. */
  final int pieces;

  final ReadSet sources;

  /** The steps of the running call that this member has taken. */
  long taken;

  private final CopyCosts.Meter meter;
  private @Nullable TlCall call;
  private long steps;
  private long given;

  SteppedTask(
      ShmAlgorithm algorithm, TeamSegment segment, ZeroCopyReads zeroCopy, ShmContext context) {
    this.segment = segment;
    this.zeroCopy = zeroCopy;
    parcels = new PeerData(segment, zeroCopy, context);
    rank = segment.rank;
    pieces = algorithm.divided() ? segment.size : 1;
    sources = new ReadSet(segment, algorithm.readers());
    meter = new CopyCosts.Meter(algorithm.readers() != Readers.ALL_READ_ALL);
  }

  /** Prepares for a call, and returns its number of steps, which is the same on all members. */
  abstract long plan(TlCall call) throws IOException;

  /** Publishes the call's step of that index, or returns false if it cannot yet. */
  abstract boolean give(TlCall call, long index, long step);

  /** Reads a step that all sources have published. */
  abstract void take(TlCall call, long index, long step) throws IOException;

  @Override
  public final void start(TlCall started) {
    call = started;
    sources.start(started.root());
    steps = 0;
    given = 0;
    taken = 0;
  }

  @Override
  @NotInlined
  public final int progress() throws IOException {
    TlCall running = Objects.requireNonNull(call);
    // The first visit may be that of a post, which should return at once.
    int maxTurns = steps == 0 ? 1 : MAX_TURNS;
    if (steps == 0) {
      steps = plan(running);
    }
    long first = segment.firstStep;
    int turns = 0;
    for (; taken < steps && turns < maxTurns; turns++) {
      meter.mark();
      boolean gave = given < steps && give(running, given, first + given);
      meter.afterGiving(gave);
      given += gave ? 1 : 0;
      if (taken < given && sources.havePublished(running, first + taken, false)) {
        take(running, taken, first + taken);
        meter.afterTaking();
        segment.consume(first + taken++);

      } else if (!gave) {
        break;
      }
    }
    if (taken < steps || !zeroCopy.settle(first + steps, running.source(), running.destination())) {
      return turns > 0 ? WORKED : IDLE;
    }
    parcels.checkAllRead();
    if (meter.isOn()) {
      meter.stop(parcels.borrowedProcess, sources.count() > 0);
    }
    segment.firstStep = first + steps;
    return DONE;
  }

  /**
   * Returns whether peers may read this member's process in the running call.
   *
   * @param pieceBytes how much they would read at a time
   * @param bytes a size of the call that all members agree on
   */
  @NotInlined
  final boolean offersProcess(long pieceBytes, long bytes) throws IOException {
    if (pieceBytes < MIN_PROCESS_BYTES) {
      return false;
    }
    // Every call counts, even before the way is open, so that the members' trials coincide.
    boolean lends = meter.next(bytes);
    boolean open = zeroCopy.processes.isOpen(bytes);
    if (!open || zeroCopy.processes.isForced()) {
      return open;
    }
    parcels.borrowedProcess = false;
    meter.start();
    return lends;
  }

  /** Returns the longest piece of whole elements, and if it can be of whole cache lines. */
  final long longestPiece(int elementBytes) {
    long elements = segment.layout.slotBytes() / pieces / elementBytes;
    return (elements >= 64 ? elements & -64 : elements) * elementBytes;
  }

  /**
   * Publishes pieces that lie evenly in a buffer, as a loan or else as a copy.
   *
   * @param end where the buffer's data ends, which may cut the last pieces short
   */
  @NotInlined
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
    if (lender != ZeroCopyReads.NONE && !SegmentLayout.fitsCell(bytes)) {
      return segment.publishLoan(
          step, running, lender, zeroCopy.offsetOf(lender, buffer) + offset, strideBytes);
    }
    long area = segment.reserve(step, bytes);
    if (area < 0) {
      return false;
    }
    for (int piece = 0; piece < count; piece++) {
      if (piece != rank || count == 1) {
        long start = offset + piece * strideBytes;
        SegmentCopy.copy(
            buffer,
            start,
            segment.memory.bytes,
            area + SegmentLayout.pieceOffset(rank, piece, pieceBytes, count),
            Math.min(pieceBytes, end - start));
      }
    }
    segment.publish(step, running, bytes);
    return true;
  }
}
