package dev.ucc.tl.shm;

import dev.ucc.CollectiveKind;
import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.Reducer;
import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlTask;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a call whose data fits a cell: publish, wait for the sources, and copy or combine. It writes
 * what a {@link SteppedTask} of one step would, with far less code for the JIT to compile. It hands
 * longer calls to such a task.
 */
final class ShortTask implements TlTask {
  private final ShmAlgorithm algorithm;
  private final TeamSegment segment;
  private final ZeroCopyReads zeroCopy;
  private final ShmContext context;
  private final MemorySegment cells;
  private final ReadSet sources;
  private final int rank;
  private final int pieces;
  private final boolean reduces;
  private final boolean keepsOwn;
  private final int ownInScan;

  private final MemorySegment scratch;

  private @Nullable SteppedTask stepped;

  /** Null while the stepped task runs a call. */
  private @Nullable TlCall call;

  private long pieceBytes;
  private long chunkBytes;
  private boolean given;

  ShortTask(
      ShmAlgorithm algorithm, TeamSegment segment, ZeroCopyReads zeroCopy, ShmContext context) {
    this.algorithm = algorithm;
    this.segment = segment;
    this.zeroCopy = zeroCopy;
    this.context = context;
    cells = segment.memory.bytes;
    sources = new ReadSet(segment, algorithm.readers());
    rank = segment.rank;
    pieces = algorithm.divided() ? segment.size : 1;
    reduces = algorithm.reduces();
    keepsOwn = !reduces && !algorithm.kind().equals(CollectiveKind.BROADCAST);
    ownInScan = algorithm.kind().equals(CollectiveKind.SCAN) ? 1 : 0;
    scratch = reduces ? context.scratch() : MemorySegment.NULL;
  }

  @Override
  @NotInlined
  public void start(TlCall started) {
    pieceBytes = Math.max(started.sourceBytes(rank), started.destinationBytes(rank));
    chunkBytes = SegmentLayout.chunkBytes(pieceBytes, pieces);
    if (SegmentLayout.fitsCell(chunkBytes) && (!reduces || isPlain(started))) {
      call = started;
      given = false;
      sources.start(started.root());
    } else {
      call = null;
      stepped = stepped != null ? stepped : algorithm.steppedTask(segment, zeroCopy, context);
      stepped.start(started);
    }
  }

  /**
   * Returns whether a reduction only combines, into memory that is an operand or apart from all.
   */
  private boolean isPlain(TlCall reduction) {
    Reducer reducer = reduction.reducer();
    return !reducer.widens() && !reducer.finishes() && (pieces == 1 || !reduction.inPlace());
  }

  @Override
  @NotInlined
  public int progress() throws IOException {
    TlCall running = call;
    if (running == null) {
      return Objects.requireNonNull(stepped).progress();
    }
    long step = segment.firstStep;
    int state = given ? IDLE : WORKED;
    if (!given && !give(running, step)) {
      return IDLE;
    }
    given = true;
    if (!sources.havePublished(running, step, SegmentLayout.isInSecondLine(chunkBytes))) {
      return state;
    }
    if (running.destinationBytes(rank) != 0) {
      if (reduces) {
        combine(running, step);
      } else {
        collect(running, step);
      }
    }
    segment.consume(step);
    segment.firstStep = step + 1;
    return DONE;
  }

  private boolean give(TlCall running, long step) {
    if (sources.isRead) {
      long area = segment.reserve(step, chunkBytes);
      if (area < 0) {
        return false;
      }
      for (int piece = 0; piece != pieces; piece++) {
        if (piece != rank || pieces == 1) {
          long at = area + SegmentLayout.pieceOffset(rank, piece, pieceBytes, pieces);
          SegmentCopy.copy(running.source(), piece * pieceBytes, cells, at, pieceBytes);
        }
      }
      segment.publish(step, running, chunkBytes);
    }
    segment.claim(step + 1, SegmentLayout.isInSecondLine(chunkBytes));
    if (keepsOwn && !running.inPlace()) {
      SegmentCopy.copy(
          running.source(),
          running.sourceOffset(rank),
          running.destination(),
          running.destinationOffset(rank),
          Math.min(running.sourceBytes(rank), running.destinationBytes(rank)));
    }
    return true;
  }

  /** Returns where this member's piece of a peer's data is. */
  private long pieceOf(int peer, long step) {
    return segment.layout.data(peer, step, chunkBytes)
        + SegmentLayout.pieceOffset(peer, rank, pieceBytes, pieces);
  }

  private void collect(TlCall running, long step) {
    for (int peer = sources.first; peer != sources.end; peer++) {
      if (peer != rank) {
        SegmentCopy.copy(
            cells,
            pieceOf(peer, step),
            running.destination(),
            running.destinationOffset(peer),
            pieceBytes);
      }
    }
  }

  private void combine(TlCall running, long step) {
    int last = sources.end + ownInScan - 1;
    Reducer reducer = running.reducer();
    MemorySegment left = rank == 0 ? running.source() : cells;
    long leftOffset = rank == 0 ? 0 : pieceOf(0, step);
    if (last == 0) {
      SegmentCopy.copy(left, leftOffset, running.destination(), 0, pieceBytes);
    }
    for (int member = 1; member <= last; member++) {
      reducer.combine(
          left,
          leftOffset,
          member == rank ? running.source() : cells,
          member == rank ? running.sourceOffset(rank) : pieceOf(member, step),
          member == last ? running.destination() : scratch,
          0,
          (int) pieceBytes / reducer.elementBytes());
      left = scratch;
      leftOffset = 0;
    }
  }
}
