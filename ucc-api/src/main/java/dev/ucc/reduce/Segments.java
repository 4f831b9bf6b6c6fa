package dev.ucc.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** Access to segments that stays fast in a JVM that has seen every kind of them. */
final class Segments {
  private Segments() {}

  /** Copies in one step; the overload without layouts loops over short ranges, with slow calls. */
  static void copy(
      MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
    MemorySegment.copy(from, JAVA_BYTE, fromOffset, to, JAVA_BYTE, toOffset, bytes);
  }
}
