package dev.ucc.core.failure;

import org.jspecify.annotations.Nullable;

/**
 * Running clocks, in the order of starting. All messages of a team have the same timeout, so that
 * is also the order of their deadlines. A clock gets its time at the next {@link #oldest}, so a
 * message that ends quickly never pays for the time of day.
 */
final class Clocks {
  /** One message's clock. */
  static final class Clock {
    final WatchedMessage message;
    boolean running;
    long sinceNanos;
    @Nullable Clock later;
    private @Nullable Clock earlier;
    private boolean set;

    Clock(WatchedMessage message) {
      this.message = message;
    }
  }

  private @Nullable Clock first;
  private @Nullable Clock last;

  /** Starts a clock, unless it runs. */
  void start(Clock clock) {
    if (!clock.running) {
      clock.running = true;
      clock.set = false;
      clock.earlier = last;
      if (last == null) {
        first = clock;
      } else {
        last.later = clock;
      }
      last = clock;
    }
  }

  /** Stops a clock, if it runs. */
  void stop(Clock clock) {
    if (clock.running) {
      clock.running = false;
      if (clock.earlier == null) {
        first = clock.later;
      } else {
        clock.earlier.later = clock.later;
      }
      if (clock.later == null) {
        last = clock.earlier;
      } else {
        clock.later.earlier = clock.earlier;
      }
      clock.earlier = null;
      clock.later = null;
    }
  }

  /** Gives the new clocks their time, and returns the one that has run longest. */
  @Nullable Clock oldest(long nowNanos) {
    for (Clock clock = last; clock != null && !clock.set; clock = clock.earlier) {
      clock.set = true;
      clock.sinceNanos = nowNanos;
    }
    return first;
  }
}
