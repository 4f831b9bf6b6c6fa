package dev.ucc.reduce;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.Reducer;
import java.lang.foreign.MemorySegment;

/**
 * Runs a user's operator on copies of its operands. So it always sees aligned native memory,
 * wherever the data lies, and can reach no memory of a peer.
 */
record UserReducer(DataType type, ReduceOp.Combiner combiner, Workspace workspace)
    implements Reducer {
  private static final int PIECE_BYTES = 8192;

  @Override
  public int elementBytes() {
    return type.byteSize();
  }

  @Override
  public int accumulatorBytes() {
    return type.byteSize();
  }

  @Override
  public boolean widens() {
    return false;
  }

  @Override
  public boolean finishes() {
    return false;
  }

  @Override
  public void widen(
      MemorySegment elements, long offset, MemorySegment out, long outOffset, int count) {
    SegmentCopy.copy(elements, offset, out, outOffset, (long) count * type.byteSize());
  }

  @Override
  public void combine(
      MemorySegment left,
      long leftOffset,
      MemorySegment right,
      long rightOffset,
      MemorySegment out,
      long outOffset,
      int count) {
    long bytes = (long) count * type.byteSize();
    long pieceBytes = (long) Math.max(1, PIECE_BYTES / type.byteSize()) * type.byteSize();
    long strideBytes = Math.ceilDiv(pieceBytes, PIECE_BYTES) * PIECE_BYTES;
    MemorySegment scratch = workspace.aligned(2 * strideBytes);
    for (long done = 0; done < bytes; done += pieceBytes) {
      long step = Math.min(pieceBytes, bytes - done);
      SegmentCopy.copy(left, leftOffset + done, scratch, 0, step);
      SegmentCopy.copy(right, rightOffset + done, scratch, strideBytes, step);
      combiner.combine(
          Buffer.of(scratch.asSlice(0, step).asReadOnly(), type),
          Buffer.of(scratch.asSlice(strideBytes, step), type));
      SegmentCopy.copy(scratch, strideBytes, out, outOffset + done, step);
    }
  }

  @Override
  public void finish(
      MemorySegment accumulators,
      long offset,
      MemorySegment out,
      long outOffset,
      int count,
      int ranks) {
    SegmentCopy.copy(accumulators, offset, out, outOffset, (long) count * type.byteSize());
  }
}
