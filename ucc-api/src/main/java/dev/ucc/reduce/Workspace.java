package dev.ucc.reduce;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;

/**
 * What the kernels of one context share: scratch memory, made on first use, and the choice of
 * kernels. Call with the progress lock held.
 */
final class Workspace {
  private static final int CACHE_LINE_BYTES = 64;

  private final boolean hasVectorApi;
  private final long warmUpBytes;
  private final LongSupplier clock;
  private final Map<Class<?>, ArrayPair<?>> blocks = new HashMap<>();
  private MemorySegment aligned = MemorySegment.NULL;

  Workspace(boolean hasVectorApi, long warmUpBytes, LongSupplier clock) {
    this.clock = clock;
    this.hasVectorApi = hasVectorApi;
    this.warmUpBytes = warmUpBytes;
  }

  boolean hasVectorApi() {
    return hasVectorApi;
  }

  /** Returns the work that an operation does through arrays before it loads its {@link Kernels}. */
  long warmUpBytes() {
    return warmUpBytes;
  }

  /** Returns a kernel's trial, which starts as passed if there is no warm-up. */
  KernelWarmUp newTrial() {
    return new KernelWarmUp(clock, warmUpBytes == 0);
  }

  ArrayPair<byte[]> bytes() {
    return blocks(byte[].class, Byte.BYTES, byte[]::new, MemorySegment::ofArray);
  }

  ArrayPair<short[]> shorts() {
    return blocks(short[].class, Short.BYTES, short[]::new, MemorySegment::ofArray);
  }

  ArrayPair<int[]> ints() {
    return blocks(int[].class, Integer.BYTES, int[]::new, MemorySegment::ofArray);
  }

  ArrayPair<long[]> longs() {
    return blocks(long[].class, Long.BYTES, long[]::new, MemorySegment::ofArray);
  }

  ArrayPair<float[]> floats() {
    return blocks(float[].class, Float.BYTES, float[]::new, MemorySegment::ofArray);
  }

  ArrayPair<double[]> doubles() {
    return blocks(double[].class, Double.BYTES, double[]::new, MemorySegment::ofArray);
  }

  /** Returns at least so many native bytes, which start a cache line. */
  MemorySegment aligned(long bytes) {
    if (aligned.byteSize() < bytes) {
      aligned = Arena.ofAuto().allocate(bytes, CACHE_LINE_BYTES);
    }
    return aligned;
  }

  @SuppressWarnings("unchecked") // The key is the arrays' class.
  private <A> ArrayPair<A> blocks(
      Class<A> type, int laneBytes, IntFunction<A> create, Function<A, MemorySegment> view) {
    return (ArrayPair<A>)
        blocks.computeIfAbsent(
            type,
            _ -> {
              A first = create.apply(ArrayPair.BYTES / laneBytes);
              A second = create.apply(ArrayPair.BYTES / laneBytes);
              return ArrayPair.of(first, second, view);
            });
  }
}
