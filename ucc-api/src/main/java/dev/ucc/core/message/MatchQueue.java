package dev.ucc.core.message;

import static dev.ucc.Team.ANY_SOURCE;
import static dev.ucc.Team.ANY_TAG;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Messages or receives in the order of their coming, each under a source and a tag.
 *
 * <p>A search looks through the first few entries. Those that it passes beyond that go into an
 * index, so that no later search passes them again. So a search takes constant time on average, and
 * a short queue costs no more than a list.
 *
 * @param <T> what waits
 */
final class MatchQueue<T> {
  /** A place in a queue. Its item owns it, and may use it again. */
  static final class Entry<T> {
    final T item;
    private int source;
    private int tag;
    private long order;
    private @Nullable Entry<T> earlier;
    private @Nullable Entry<T> later;
    private @Nullable Indexed<T> indexed;

    Entry(T item) {
      this.item = item;
    }
  }

  /** An entry's place in the ring of those with the same key. */
  private static final class Indexed<T> {
    final Entry<T> entry;
    final Long key;

    /** The same entry under another key. */
    final @Nullable Indexed<T> other;

    Indexed<T> earlier = this;
    Indexed<T> later = this;

    Indexed(Entry<T> entry, Long key, @Nullable Indexed<T> other) {
      this.entry = entry;
      this.key = key;
      this.other = other;
    }
  }

  private static final int UNINDEXED = 32;

  // The ways to search. Entries that are messages are indexed only for the ways that are used.
  private static final int EXACT = 0;
  private static final int BY_SOURCE = 1;
  private static final int BY_TAG = 2;

  /** For each way, the last of the entries that are indexed, which are the oldest. */
  private final List<@Nullable Entry<T>> lastIndexed = new ArrayList<>();

  private final boolean wildcards;
  private Map<Long, Indexed<T>> index = Map.of();
  private @Nullable Entry<T> first;
  private @Nullable Entry<T> last;
  private long added;

  /** Takes whether the entries have the wildcards, as receives do, and not the searches. */
  MatchQueue(boolean wildcards) {
    this.wildcards = wildcards;
  }

  void add(Entry<T> entry, int source, int tag) {
    entry.source = source;
    entry.tag = tag;
    entry.order = added++;
    entry.earlier = last;
    if (last == null) {
      first = entry;
    } else {
      last.later = entry;
    }
    last = entry;
  }

  void remove(Entry<T> entry) {
    if (entry.indexed != null) {
      unindex(entry);
    }
    Entry<T> earlier = entry.earlier;
    Entry<T> later = entry.later;
    if (earlier == null) {
      first = later;
    } else {
      earlier.later = later;
    }
    if (later == null) {
      last = earlier;
    } else {
      later.earlier = earlier;
    }
    entry.earlier = null;
    entry.later = null;
  }

  /** Returns the oldest that matches, and leaves it here. */
  @Nullable T find(int source, int tag) {
    Entry<T> entry = first;
    return entry == null ? null : matches(entry, source, tag) ? entry.item : search(source, tag);
  }

  @SuppressWarnings("ShortCircuitBoolean")
  private static boolean matches(Entry<?> entry, int source, int tag) {
    // A wildcard is the only negative value. One test for all cases is one branch to compile.
    return (entry.source == source | (entry.source | source) < 0)
        & (entry.tag == tag | (entry.tag | tag) < 0);
  }

  private @Nullable T search(int source, int tag) {
    int way = tag == ANY_TAG ? BY_SOURCE : source == ANY_SOURCE ? BY_TAG : EXACT;
    Entry<T> passed = index.isEmpty() ? null : lastIndexed.get(way);
    if (passed != null) {
      Entry<T> found = oldest(source, tag, null);
      if (wildcards) {
        found =
            oldest(ANY_SOURCE, ANY_TAG, oldest(source, ANY_TAG, oldest(ANY_SOURCE, tag, found)));
      }
      if (found != null) {
        return found.item;
      }
    }
    Entry<T> behind = passed == null ? first : passed.later;
    int looked = 0;
    for (Entry<T> entry = behind; entry != null; entry = entry.later) {
      if (matches(entry, source, tag)) {
        return entry.item;
      } else if (++looked > UNINDEXED && behind != null) {
        index(behind, way);
        behind = behind.later;
      }
    }
    return null;
  }

  private @Nullable Entry<T> oldest(int source, int tag, @Nullable Entry<T> other) {
    Indexed<T> ring = index.get(key(source, tag));
    return ring == null || (other != null && other.order < ring.entry.order) ? other : ring.entry;
  }

  private void index(Entry<T> entry, int way) {
    if (index.isEmpty()) {
      index = new HashMap<>();
      lastIndexed.clear();
      lastIndexed.addAll(Collections.<@Nullable Entry<T>>nCopies(BY_TAG + 1, null));
    }
    Long key =
        key(way == BY_TAG ? ANY_SOURCE : entry.source, way == BY_SOURCE ? ANY_TAG : entry.tag);
    Indexed<T> place = new Indexed<>(entry, key, entry.indexed);
    Indexed<T> ring = index.putIfAbsent(key, place);
    if (ring != null) {
      place.earlier = ring.earlier;
      place.later = ring;
      ring.earlier.later = place;
      ring.earlier = place;
    }
    entry.indexed = place;
    lastIndexed.set(way, entry);
  }

  @SuppressWarnings("ReferenceEquality") // Places have no other identity.
  private void unindex(Entry<T> entry) {
    for (Indexed<T> place = entry.indexed; place != null; place = place.other) {
      if (place.later == place) {
        index.remove(place.key);
      } else {
        place.earlier.later = place.later;
        place.later.earlier = place.earlier;
        index.replace(place.key, place, place.later);
      }
    }
    entry.indexed = null;
    for (int way = EXACT; way <= BY_TAG; way++) {
      if (lastIndexed.get(way) == entry) {
        lastIndexed.set(way, entry.earlier);
      }
    }
    index = index.isEmpty() ? Map.of() : index;
  }

  /** An odd factor keeps keys distinct, and stops a source and a tag cancelling in the hash. */
  private static long key(int source, int tag) {
    return ((long) source << 32 | (tag & 0xFFFF_FFFFL)) * 0x9E3779B97F4A7C15L;
  }

  /** Forgets all entries, which must not be used again. */
  void clear() {
    first = null;
    last = null;
    index = Map.of();
    lastIndexed.clear();
  }
}
