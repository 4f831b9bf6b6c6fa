package dev.ucc.tl.shm;

import dev.ucc.CollectiveKind;
import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.TlCall;
import java.io.IOException;

/**
 * Every collective without arithmetic: a member publishes its source, and whoever needs it copies
 * it from there. That is one step for a short message, and two copies, or one if it is lent.
 */
final class DirectMove extends SteppedTask {
  private static final int PIPELINE_STEPS = 8;
  private static final long MIN_PIECE_BYTES = 32 * 1024;

  private final boolean variable;
  private final boolean keepsOwn;
  private final boolean oneWay;
  private final long longestPiece;
  private long pieceBytes;
  private long lender;

  DirectMove(
      ShmAlgorithm algorithm, TeamSegment segment, ZeroCopyReads zeroCopy, ShmContext context) {
    super(algorithm, segment, zeroCopy, context);
    variable = algorithm.kind().equals(CollectiveKind.ALLGATHERV);
    keepsOwn = !algorithm.kind().equals(CollectiveKind.BROADCAST);
    oneWay = algorithm.readers() != ShmAlgorithm.Readers.ALL_READ_ALL;
    longestPiece = longestPiece(1);
  }

  @Override
  long plan(TlCall call) throws IOException {

    long own = call.sourceBytes(rank);
    long longest = Math.max(own, call.destinationBytes(rank));
    for (int peer = 0; variable && peer < segment.size; peer++) {
      longest = Math.max(longest, call.destinationBytes(peer));
    }
    // Where data goes one way, the reader has nothing to do until the first piece is there.
    long pipelined = Math.max(Long.highestOneBit(longest) / PIPELINE_STEPS, MIN_PIECE_BYTES);
    pieceBytes = oneWay ? Math.min(longestPiece, pipelined) : longestPiece;
    // An all-to-all in place overwrites what its peers would still be reading.
    boolean stable = !call.inPlace() || pieces == 1 || call.destination().byteSize() == own;
    boolean fromProcess = offersProcess(Math.min(longest, pieceBytes), longest);
    lender =
        sources.isRead && stable
            ? zeroCopy.lender(call.source(), Math.min(own, pieceBytes), fromProcess)
            : ZeroCopyReads.NONE;
    return longest <= pieceBytes ? 1 : Math.ceilDiv(longest, pieceBytes);
  }

  @Override
  boolean give(TlCall call, long index, long step) {
    long first = index * pieceBytes;
    long block = call.sourceBytes(rank);
    long bytes = Math.clamp(block - first, 0, pieceBytes);
    if (sources.isRead
        && !offer(call, step, lender, call.source(), first, block, bytes, pieces, Long.MAX_VALUE)) {
      return false;
    }
    if (keepsOwn && call.destinationBytes(rank) > 0 && !call.inPlace()) {
      long from = call.sourceOffset(rank) + first;
      SegmentCopy.copy(
          call.source(), from, call.destination(), call.destinationOffset(rank) + first, bytes);
    }
    return true;
  }

  @Override
  void take(TlCall call, long index, long step) throws IOException {
    long first = index * pieceBytes;
    for (int peer = sources.first; peer < sources.end; peer++) {
      long bytes =
          peer == rank ? 0 : Math.clamp(call.destinationBytes(peer) - first, 0, pieceBytes);
      if (bytes > 0) {
        parcels.locate(peer, step, bytes, pieces);
        parcels.copy(peer, 0, call.destination(), call.destinationOffset(peer) + first, bytes);
      }
    }
  }
}
