package dev.ucc.tl.shm;

import dev.ucc.CollectiveKind;
import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.TlCall;
import java.io.IOException;

/**
 * A member publishes its source, and whoever needs a result combines straight from there, in rank
 * order. An allreduce reads n (p - 1) bytes on each member in one step, so it wins when n is small.
 */
final class DirectReduction extends SteppedTask {
  private final OrderedReduction fold;
  private final boolean variable;
  private final boolean scans;
  private final boolean includesOwn;
  private int elementBytes;
  private long pieceBytes;
  private long longest;
  private long lender;

  DirectReduction(
      ShmAlgorithm algorithm, TeamSegment segment, ZeroCopyReads zeroCopy, ShmContext context) {
    super(algorithm, segment, zeroCopy, context);
    fold = new OrderedReduction(parcels, rank, context);
    variable = algorithm.kind().equals(CollectiveKind.REDUCE_SCATTERV);
    scans = algorithm.readers() == ShmAlgorithm.Readers.HIGHER_READ_LOWER;
    includesOwn = algorithm.kind().equals(CollectiveKind.SCAN);
  }

  @Override
  long plan(TlCall call) throws IOException {
    if (elementBytes != call.reducer().elementBytes()) {
      elementBytes = call.reducer().elementBytes();
      pieceBytes = longestPiece(elementBytes);
    }
    longest = call.sourceBytes(rank);
    for (int peer = 0; variable && peer < segment.size; peer++) {
      longest = Math.max(longest, call.sourceBytes(peer));
    }
    boolean fromProcess = offersProcess(Math.min(longest, pieceBytes), longest);
    lender =
        sources.isRead && !variable && !call.inPlace()
            ? zeroCopy.lender(call.source(), Math.min(longest, pieceBytes), fromProcess)
            : ZeroCopyReads.NONE;
    return longest <= pieceBytes ? 1 : Math.ceilDiv(longest, pieceBytes);
  }

  @Override
  boolean give(TlCall call, long index, long step) {
    long first = index * pieceBytes;
    long bytes = Math.min(longest - first, pieceBytes);
    if (!variable) {
      return !sources.isRead
          || offer(
              call, step, lender, call.source(), first, longest, bytes, pieces, Long.MAX_VALUE);
    }
    long area = segment.reserve(step, SegmentLayout.chunkBytes(bytes, pieces));
    if (area < 0) {
      return false;
    }
    for (int peer = 0; peer < pieces; peer++) {
      long length = peer == rank ? 0 : Math.min(call.sourceBytes(peer) - first, bytes);
      SegmentCopy.copy(
          call.source(),
          call.sourceOffset(peer) + first,
          segment.memory.bytes,
          area + SegmentLayout.pieceOffset(rank, peer, bytes, pieces),
          length);
    }
    segment.publish(step, call, SegmentLayout.chunkBytes(bytes, pieces));
    return true;
  }

  @Override
  void take(TlCall call, long index, long step) throws IOException {
    long first = index * pieceBytes;
    long bytes = Math.min(call.destinationBytes(rank) - first, pieceBytes);
    int ranks = scans && includesOwn ? sources.end + 1 : sources.end;
    if (bytes <= 0 || ranks == 0) {
      return;
    }
    for (int peer = 0; peer < sources.end; peer++) {
      if (peer != rank) {
        parcels.locate(peer, step, Math.min(longest - first, pieceBytes), pieces);
      }
    }
    // A reduce-scatter to the source's start may overlap this member's own piece in part.
    fold.run(
        call, ranks, call.sourceOffset(rank) + first, first, bytes, pieces > 1 && call.inPlace());
  }
}
