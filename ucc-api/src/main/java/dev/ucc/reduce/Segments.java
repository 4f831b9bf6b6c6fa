package dev.ucc.reduce;

import java.lang.foreign.MemorySegment;

/** Access to segments that stays fast in a JVM that has seen every kind of them. */
final class Segments {
  // Class.cast on one of these constants tells C2 a segment's class without the help of a profile,
  // which all users of the JDK's accessors share. Mapped segments are native ones too.
  static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();
  static final Class<? extends MemorySegment> BYTES = MemorySegment.ofArray(new byte[0]).getClass();
  static final Class<? extends MemorySegment> SHORTS =
      MemorySegment.ofArray(new short[0]).getClass();
  static final Class<? extends MemorySegment> INTS = MemorySegment.ofArray(new int[0]).getClass();
  static final Class<? extends MemorySegment> LONGS = MemorySegment.ofArray(new long[0]).getClass();
  static final Class<? extends MemorySegment> FLOATS =
      MemorySegment.ofArray(new float[0]).getClass();
  static final Class<? extends MemorySegment> DOUBLES =
      MemorySegment.ofArray(new double[0]).getClass();

  private Segments() {}

  /** As {@link MemorySegment#isNative}, with no virtual call. */
  static boolean isNative(MemorySegment segment) {
    return NATIVE.isInstance(segment);
  }
}
