package dev.ucc.tl.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** Access to mapped memory that stays fast in a JVM that has seen every kind of segment. */
final class Memory {
  // The cast tells the compiler a segment's class, which the JDK's shared profiles do not.
  private static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();
  private static final VarHandle LONG = JAVA_LONG.varHandle().withInvokeExactBehavior();

  private Memory() {}

  static long get(MemorySegment memory, long offset) {
    return (long) LONG.get((MemorySegment) NATIVE.cast(memory), offset);
  }

  static void set(MemorySegment memory, long offset, long value) {
    LONG.set((MemorySegment) NATIVE.cast(memory), offset, value);
  }

  static long acquire(MemorySegment memory, long offset) {
    return (long) LONG.getAcquire((MemorySegment) NATIVE.cast(memory), offset);
  }

  static void release(MemorySegment memory, long offset, long value) {
    LONG.setRelease((MemorySegment) NATIVE.cast(memory), offset, value);
  }

  /** Writes three words after a flag, and then releases the flag. */
  static void releaseWith(MemorySegment memory, long offset, long flag, long a, long b, long c) {
    MemorySegment known = NATIVE.cast(memory);
    LONG.set(known, offset + 8, a);
    LONG.set(known, offset + 16, b);
    LONG.set(known, offset + 24, c);
    LONG.setRelease(known, offset, flag);
  }

  /** Copies in one step; the overload without layouts loops over short ranges, with slow calls. */
  static void copy(
      MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
    if (bytes <= 0) {
      return;
    } else if (NATIVE.isInstance(from) && NATIVE.isInstance(to)) {
      MemorySegment.copy(
          NATIVE.cast(from), JAVA_BYTE, fromOffset, NATIVE.cast(to), JAVA_BYTE, toOffset, bytes);
    } else {
      copyMixed(from, fromOffset, to, toOffset, bytes);
    }
  }

  private static void copyMixed(
      MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
    if (NATIVE.isInstance(to)) {
      MemorySegment.copy(from, JAVA_BYTE, fromOffset, NATIVE.cast(to), JAVA_BYTE, toOffset, bytes);
    } else if (NATIVE.isInstance(from)) {
      MemorySegment.copy(NATIVE.cast(from), JAVA_BYTE, fromOffset, to, JAVA_BYTE, toOffset, bytes);
    } else {
      MemorySegment.copy(from, JAVA_BYTE, fromOffset, to, JAVA_BYTE, toOffset, bytes);
    }
  }
}
