package dev.ucc.tl.shm;

import dev.ucc.spi.TlCall;
import java.io.IOException;

/**
 * Takes two steps for each chunk. In the first a member combines its own slice of everybody's
 * source; in the second it publishes that, and copies the others'. Each reads 2 n (p - 1) / p
 * bytes, so it wins for long messages, and it gives the same bits as {@link DirectReduction}.
 *
 * <p>The buffers can be lent even in place: a member overwrites another's slice of its source only
 * after that member has published the result, and so has finished reading it.
 */
final class SlicedAllreduce extends SteppedTask {
  private final OrderedReduction fold;
  private int elementBytes;
  private long chunkBytes;
  private long totalBytes;
  private long sourceLender;
  private long resultLender;

  SlicedAllreduce(
      ShmAlgorithm algorithm, TeamSegment segment, ZeroCopyReads zeroCopy, ShmContext context) {
    super(algorithm, segment, zeroCopy, context);
    fold = new OrderedReduction(parcels, rank, context);
  }

  @Override
  long plan(TlCall call) throws IOException {
    elementBytes = call.reducer().elementBytes();
    chunkBytes = longestPiece(elementBytes) * pieces;
    totalBytes = call.sourceBytes(rank);
    boolean fromProcess = offersProcess(sliceBytes(0), totalBytes);
    sourceLender = zeroCopy.lender(call.source(), sliceBytes(0), fromProcess);
    resultLender = zeroCopy.lender(call.destination(), sliceBytes(0), fromProcess);
    return 2 * Math.max(1, Math.ceilDiv(totalBytes, chunkBytes));
  }

  private long sliceBytes(long chunkStart) {
    long elements = Math.min(totalBytes - chunkStart, chunkBytes) / elementBytes;
    return Math.ceilDiv(elements, pieces) * elementBytes;
  }

  @Override
  boolean give(TlCall call, long index, long step) {
    long start = index / 2 * chunkBytes;
    long slice = sliceBytes(start);
    if (index % 2 == 0) {
      return offer(
          call, step, sourceLender, call.source(), start, slice, slice, pieces, totalBytes);
    }
    long own = start + rank * slice;
    return taken == index
        && offer(call, step, resultLender, call.destination(), own, 0, slice, 1, totalBytes);
  }

  @Override
  void take(TlCall call, long index, long step) throws IOException {
    long start = index / 2 * chunkBytes;
    long slice = sliceBytes(start);
    boolean combining = index % 2 == 0;
    for (int peer = 0; peer < pieces; peer++) {
      if (peer != rank) {
        parcels.locate(peer, step, slice, combining ? pieces : 1);
        long at = start + peer * slice;
        if (!combining && at < totalBytes) {
          parcels.copy(peer, 0, call.destination(), at, Math.min(slice, totalBytes - at));
        }
      }
    }
    long own = start + rank * slice;
    if (combining && own < totalBytes) {
      fold.run(call, pieces, own, own, Math.min(slice, totalBytes - own), false);
    }
  }
}
