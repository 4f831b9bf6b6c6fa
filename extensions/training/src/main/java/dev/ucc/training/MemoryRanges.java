package dev.ucc.training;

import dev.ucc.Buffer;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Refuses memory that is registered twice, since it would be weighed or updated twice. */
final class MemoryRanges {
  private record Range(String name, long end) {}

  /** For each array or kind of memory, the ranges by their starts. */
  private final IdentityHashMap<Object, TreeMap<Long, Range>> ranges = new IdentityHashMap<>();

  void add(String name, Buffer buffer) {
    Object base = buffer.memoryType();
    if (DeviceCopier.isOnHost(buffer)) {
      if (buffer.segment().isReadOnly()) {
        throw new IllegalArgumentException("build: " + name + " is read-only");
      }
      base = buffer.segment().heapBase().orElse(base);
    }
    if (buffer.byteSize() == 0) {
      return;
    }
    TreeMap<Long, Range> known = ranges.computeIfAbsent(base, _ -> new TreeMap<>());
    long end = buffer.address() + buffer.byteSize();
    Map.Entry<Long, Range> before = known.lowerEntry(end);
    if (before != null && before.getValue().end() > buffer.address()) {
      throw new IllegalArgumentException(
          "build: %s and %s share memory; register it once"
              .formatted(before.getValue().name(), name));
    }
    known.put(buffer.address(), new Range(name, end));
  }
}
