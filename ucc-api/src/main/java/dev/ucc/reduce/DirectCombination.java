package dev.ucc.reduce;

import dev.ucc.reduce.Kernels.Kernel;
import java.lang.foreign.MemorySegment;

/**
 * Combines with a vector kernel as far as its trial allows, and the rest in blocks. The operator
 * must commute.
 */
record DirectCombination(Kernels vector, Combination blocks) implements Combination {
  static Combination of(KernelType lane, String op, Combination blocks, Workspace workspace) {
    return new DirectCombination(Kernels.vectorCombination(lane, op, workspace), blocks);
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
    if (bytes < Kernels.VECTOR_BYTES) {
      blocks.combine(left, leftOffset, right, rightOffset, out, outOffset, bytes);
    } else if (Segments.isNative(left) && !Segments.isNative(right)) {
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
      Kernel kernel = vector.find(a, b, out, bytes);
      long done = kernel == null ? 0 : kernel.trial().begin(bytes);
      if (kernel != null && done > 0) {
        kernel.handle().invokeExact(a, aOffset, b, bOffset, out, outOffset, done);
        kernel.trial().end(done);
      }
      blocks.combine(a, aOffset + done, b, bOffset + done, out, outOffset + done, bytes - done);
    } catch (Throwable thrown) {
      throw Kernels.unchecked(thrown);
    }
  }
}
