package dev.ucc.reduce;

import dev.ucc.reduce.Kernels.Kernel;
import java.lang.foreign.MemorySegment;

/**
 * Combines with a vector kernel as far as its trial allows, a short rest with a scalar kernel, and
 * what neither takes in blocks. The operator must commute.
 */
record DirectCombination(Kernels vector, Kernels scalar, Combination blocks)
    implements Combination {
  /** Up to here a scalar kernel beats three copies. */
  private static final int SCALAR_BYTES = 192;

  static Combination of(Lane lane, String op, Combination blocks, Workspace workspace) {
    return new DirectCombination(
        Kernels.vectorCombination(lane, op, workspace),
        Kernels.scalarCombination(lane, op, workspace),
        blocks);
  }

  @Override
  public void combine(
      MemorySegment left,
      long leftOffset,
      MemorySegment right,
      long rightOffset,
      MemorySegment out,
      long outOffset,
      long bytes) {
    if (Segments.isNative(left) && !Segments.isNative(right)) {
      arrayFirst(right, rightOffset, left, leftOffset, out, outOffset, bytes);
    } else {
      arrayFirst(left, leftOffset, right, rightOffset, out, outOffset, bytes);
    }
  }

  private void arrayFirst(
      MemorySegment a,
      long aOffset,
      MemorySegment b,
      long bOffset,
      MemorySegment out,
      long outOffset,
      long bytes) {
    try {
      Kernel kernel = bytes >= Kernels.VECTOR_BYTES ? vector.find(a, b, out, bytes) : null;
      long done = kernel == null ? 0 : kernel.trial().begin(bytes);
      if (kernel != null && done > 0) {
        kernel.handle().invokeExact(a, aOffset, b, bOffset, out, outOffset, done);
        kernel.trial().end(done);
      }
      long rest = bytes - done;
      if (rest > 0) {
        kernel = rest <= SCALAR_BYTES ? scalar.find(a, b, out, rest) : null;
        if (kernel == null) {
          blocks.combine(a, aOffset + done, b, bOffset + done, out, outOffset + done, rest);
        } else {
          kernel
              .handle()
              .invokeExact(a, aOffset + done, b, bOffset + done, out, outOffset + done, rest);
        }
      }
    } catch (Throwable thrown) {
      throw Kernels.unchecked(thrown);
    }
  }
}
