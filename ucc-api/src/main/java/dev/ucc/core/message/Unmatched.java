package dev.ucc.core.message;

import static dev.ucc.Team.ANY_SOURCE;
import static dev.ucc.Team.ANY_TAG;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The receives and probes that wait for a message. As in {@link Arrivals}, one is indexed once a
 * search passes over it. A message then takes the oldest of the four queues that could want it.
 */
final class Unmatched {
  private final Lines<Receive> passed = new Lines<>();

  /** All of these were posted after all that were passed. */
  private final ArrayDeque<Receive> fresh = new ArrayDeque<>();

  private long posted;

  void add(Receive receive) {
    receive.order = posted++;
    fresh.addLast(receive);
  }

  /** Removes and returns the oldest that wants a message. */
  @Nullable Receive take(Envelope message) {
    Receive oldest = passed.first(message.source(), message.tag());
    oldest = older(oldest, passed.first(message.source(), ANY_TAG));
    oldest = older(oldest, passed.first(ANY_SOURCE, message.tag()));
    oldest = older(oldest, passed.first(ANY_SOURCE, ANY_TAG));
    if (oldest != null) {
      passed.remove(oldest.peer, oldest.tag, oldest);
      return oldest;
    }
    for (Receive next; (next = fresh.pollFirst()) != null; ) {
      if (message.matches(next.peer, next.tag)) {
        return next;
      }
      passed.add(next.peer, next.tag, next);
    }
    return null;
  }

  private static @Nullable Receive older(@Nullable Receive one, @Nullable Receive other) {
    return one == null || (other != null && other.order < one.order) ? other : one;
  }

  void remove(Receive receive) {
    for (Receive next; (next = fresh.pollFirst()) != null; ) {
      passed.add(next.peer, next.tag, next);
    }
    passed.remove(receive.peer, receive.tag, receive);
  }

  void clear() {
    passed.clear();
    fresh.clear();
  }
}
