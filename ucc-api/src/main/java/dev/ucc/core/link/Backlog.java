package dev.ucc.core.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** Frames that came before their receive could take them. The sender's credit bounds them. */
final class Backlog {
  private static final MemorySegment NONE = MemorySegment.ofArray(new byte[0]);
  private static final long MIN_BYTES = 4096;
  private static final long KEPT_BYTES = 4 << 20;

  private MemorySegment memory = NONE;
  private long start;
  private long end;

  long size() {
    return end - start;
  }

  MemorySegment memory() {
    return memory;
  }

  /** Returns where in {@link #memory} the oldest byte is. */
  long start() {
    return start;
  }

  void append(MemorySegment from, long offset, int bytes) {
    if (end + bytes > memory.byteSize()) {
      long size = size();
      long wanted = Math.max(MIN_BYTES, 2 * Long.highestOneBit(size + bytes + size / 2));
      MemorySegment target =
          wanted > memory.byteSize() ? MemorySegment.ofArray(new byte[(int) wanted]) : memory;
      MemorySegment.copy(memory, JAVA_BYTE, start, target, JAVA_BYTE, 0, size);
      memory = target;
      start = 0;
      end = size;
    }
    MemorySegment.copy(from, JAVA_BYTE, offset, memory, JAVA_BYTE, end, bytes);
    end += bytes;
  }

  void skip(long bytes) {
    start += bytes;
    if (start == end) {
      start = 0;
      end = 0;
      memory = memory.byteSize() > KEPT_BYTES ? NONE : memory;
    }
  }

  void discard() {
    skip(size());
    memory = NONE;
  }
}
