package dev.ucc.algorithm.schedule;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/**
 * A context's scratch memory: one segment for each call that runs at the same time, however many
 * teams there are. Call with the progress lock held.
 */
public final class ScratchPool {
  private static final long MIN_BYTES = 16 * 1024;

  private final ArrayDeque<MemorySegment> idle = new ArrayDeque<>();

  /** Returns at least so many bytes. A segment that is too small is left to the collector. */
  MemorySegment take(long bytes) {
    MemorySegment segment = idle.pollLast();
    if (segment != null && segment.byteSize() >= bytes) {
      return segment;
    }
    return Arena.ofAuto().allocate(Math.max(MIN_BYTES, Long.highestOneBit(bytes) * 2), 64);
  }

  void give(MemorySegment segment) {
    idle.addLast(segment);
  }
}
