package dev.ucc.reduce;

import dev.ucc.reduce.Kernels.Kernel;
import java.lang.foreign.MemorySegment;

/** Converts with a vector kernel as far as its trial allows, and the rest in blocks. */
record DirectConversion(Kernels vector, BlockConversion<?, ?> blocks) implements Conversion {
  @Override
  public void convert(
      MemorySegment in, long inOffset, MemorySegment out, long outOffset, long inBytes, int ranks) {
    Kernel kernel = vector.find(in, in, out, inBytes);
    long done = kernel == null ? 0 : kernel.trial().begin(inBytes);
    if (kernel == null || done == 0) {
      blocks.convert(in, inOffset, out, outOffset, inBytes, ranks);
      return;
    }
    long count = done >> Integer.numberOfTrailingZeros(blocks.fromBytes());
    try {
      kernel.handle().invokeExact(in, inOffset, out, outOffset, count, ranks);
      kernel.trial().end(done);
    } catch (Throwable thrown) {
      throw Kernels.unchecked(thrown);
    }
    blocks.convert(
        in, inOffset + done, out, outOffset + count * blocks.toBytes(), inBytes - done, ranks);
  }
}
