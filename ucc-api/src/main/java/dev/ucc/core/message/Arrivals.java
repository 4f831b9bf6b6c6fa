package dev.ucc.core.message;

import static dev.ucc.Team.ANY_SOURCE;
import static dev.ucc.Team.ANY_TAG;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The messages that wait for a receive. One is indexed, under all four ways to ask for it, only
 * once a search passes over it. So a search takes constant time on average, and messages that are
 * received in order cost no more than a queue.
 */
final class Arrivals {
  private final Lines<Arrival> passed = new Lines<>();

  /** All of these came after all that were passed. */
  private final ArrayDeque<Arrival> fresh = new ArrayDeque<>();

  void add(Arrival arrival) {
    fresh.addLast(arrival);
  }

  /** Returns the oldest match, and leaves it here. */
  @Nullable Arrival find(int source, int tag) {
    Arrival found = passed.first(source, tag);
    while (found == null && !fresh.isEmpty()) {
      Envelope next = fresh.getFirst().envelope;
      if (next.matches(source, tag)) {
        return fresh.getFirst();
      }
      Arrival other = fresh.removeFirst();
      passed.add(next.source(), next.tag(), other);
      passed.add(next.source(), ANY_TAG, other);
      passed.add(ANY_SOURCE, next.tag(), other);
      passed.add(ANY_SOURCE, ANY_TAG, other);
    }
    return found;
  }

  /** Removes what {@link #find} has just returned. */
  void remove(Arrival found) {
    if (found.equals(fresh.peekFirst())) {
      fresh.removeFirst();
      return;
    }
    Envelope envelope = found.envelope;
    passed.remove(envelope.source(), envelope.tag(), found);
    passed.remove(envelope.source(), ANY_TAG, found);
    passed.remove(ANY_SOURCE, envelope.tag(), found);
    passed.remove(ANY_SOURCE, ANY_TAG, found);
  }

  void clear() {
    passed.clear();
    fresh.clear();
  }
}
