package dev.ucc.jit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/**
 * The library's calls of the JDK's copy, which is large and is inlined wherever it is called.
 *
 * <p>That copy asks each segment several questions. In a JVM that has seen many kinds of segment,
 * those are virtual calls, and take twice as long as a short copy itself. A cast to the class of
 * native segments tells the compiler the answers. Further such cases would each take longer to
 * compile than most programs gain from them. The JDK's overload without layouts would loop over a
 * short range, with calls that are slow until they are compiled.
 */
public final class SegmentCopy {
  /** Mapped segments are of this class too. */
  private static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();

  private SegmentCopy() {}

  /** Copies the bytes, if there are more than 0. */
  @NotInlined
  public static void copy(
      MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
    if (bytes <= 0) {
      return;
    } else if (NATIVE.isInstance(from) && NATIVE.isInstance(to)) {
      copyNative(from, fromOffset, to, toOffset, bytes);
    } else {
      MemorySegment.copy(from, JAVA_BYTE, fromOffset, to, JAVA_BYTE, toOffset, bytes);
    }
  }

  @NotInlined
  private static void copyNative(
      MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
    MemorySegment.copy(
        NATIVE.cast(from), JAVA_BYTE, fromOffset, NATIVE.cast(to), JAVA_BYTE, toOffset, bytes);
  }
}
