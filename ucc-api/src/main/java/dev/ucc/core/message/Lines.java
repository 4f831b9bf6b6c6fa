package dev.ucc.core.message;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * A queue for each pair of a source and a tag, either of which may be a wildcard. Any member can
 * leave in constant time.
 *
 * @param <T> what waits
 */
final class Lines<T> {
  private final Map<Long, SequencedSet<T>> lines = new HashMap<>();

  void add(int source, int tag, T member) {
    lines.computeIfAbsent(key(source, tag), _ -> LinkedHashSet.newLinkedHashSet(1)).add(member);
  }

  void remove(int source, int tag, T member) {
    lines.computeIfPresent(
        key(source, tag), (_, line) -> line.remove(member) && line.isEmpty() ? null : line);
  }

  @Nullable T first(int source, int tag) {
    SequencedSet<T> line = lines.isEmpty() ? null : lines.get(key(source, tag));
    return line == null ? null : line.getFirst();
  }

  void clear() {
    lines.clear();
  }

  /** An odd factor keeps keys distinct, and stops a source and a tag cancelling in the hash. */
  private static long key(int source, int tag) {
    return (((long) source << 32) + tag) * 0x9E3779B97F4A7C15L;
  }
}
