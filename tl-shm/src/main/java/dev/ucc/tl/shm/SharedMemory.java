package dev.ucc.tl.shm;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * The words of up to 2 GiB of mapped memory. Offsets are in bytes, and multiples of 8.
 *
 * <p>It uses a buffer and fences. A segment's {@code VarHandle} would do the same, but is several
 * times slower until it is compiled, and takes far longer to compile.
 */
final class SharedMemory {
  static final long MAX_BYTES = Integer.MAX_VALUE;

  final MemorySegment bytes;
  private final LongBuffer words;

  SharedMemory(MemorySegment bytes) {
    this.bytes = bytes;
    words = bytes.asByteBuffer().order(ByteOrder.nativeOrder()).asLongBuffer();
  }

  long get(long offset) {
    return words.get((int) offset >> 3);
  }

  void set(long offset, long value) {
    words.put((int) offset >> 3, value);
  }

  /** Reads a word, and then sees all that its writer did before its {@link #release}. */
  long acquire(long offset) {
    long value = words.get((int) offset >> 3);
    VarHandle.acquireFence();
    return value;
  }

  void release(long offset, long value) {
    VarHandle.releaseFence();
    words.put((int) offset >> 3, value);
  }
}
