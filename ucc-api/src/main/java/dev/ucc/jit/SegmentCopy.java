package dev.ucc.jit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/**
 * The library's one call of the JDK's copy, which is large and is inlined wherever it is called.
 */
public final class SegmentCopy {
  private SegmentCopy() {}

  /**
   * Copies the bytes, if there are more than 0. The JDK's overload without layouts would loop over
   * a short range, with calls that are slow until they are compiled.
   */
  @NotInlined
  public static void copy(
      MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
    if (bytes > 0) {
      MemorySegment.copy(from, JAVA_BYTE, fromOffset, to, JAVA_BYTE, toOffset, bytes);
    }
  }
}
