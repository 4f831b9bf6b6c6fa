package dev.ucc.core.collective;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Counts how many buffers cover each byte, so that a long queue of calls need not be walked to show
 * that none of them uses a buffer.
 */
final class MemoryUse {
  /** For each array or kind of memory: from each address on, the count up to the next address. */
  private final IdentityHashMap<Object, NavigableMap<Long, Integer>> counts =
      new IdentityHashMap<>();

  /** The buffers whose array cannot be told. */
  private int unknown;

  /** Counts a buffer in with a change of 1, and out with -1. */
  void count(BufferSide buffer, int change) {
    if (buffer.byteSize() == 0) {
      return;
    }
    Object base = buffer.base();
    if (base == null) {
      unknown += change;
      return;
    }
    NavigableMap<Long, Integer> steps = counts.computeIfAbsent(base, _ -> new TreeMap<>());
    long start = buffer.address();
    long end = start + buffer.byteSize();
    steps.put(end, at(steps, end));
    steps.put(start, at(steps, start));
    steps.subMap(start, end).replaceAll((_, count) -> count + change);
    steps.remove(end, at(steps, end - 1));
    steps.remove(start, at(steps, start - 1));
    if (steps.isEmpty()) {
      counts.remove(base);
    }
  }

  void clear() {
    counts.clear();
    unknown = 0;
  }

  /** Returns false only if no counted buffer shares a byte with this one. */
  boolean mayOverlap(BufferSide buffer) {
    if (buffer.byteSize() == 0) {
      return false;
    }
    Object base = buffer.base();
    if (base == null || unknown > 0) {
      return unknown > 0 || !counts.isEmpty();
    }
    NavigableMap<Long, Integer> steps = counts.get(base);
    if (steps == null) {
      return false;
    }
    Long next = steps.higherKey(buffer.address());
    return at(steps, buffer.address()) > 0
        || (next != null && next < buffer.address() + buffer.byteSize());
  }

  private static int at(NavigableMap<Long, Integer> steps, long address) {
    Map.Entry<Long, Integer> step = steps.floorEntry(address);
    return step == null ? 0 : step.getValue();
  }
}
