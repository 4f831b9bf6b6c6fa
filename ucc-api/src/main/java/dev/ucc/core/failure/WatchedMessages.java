package dev.ucc.core.failure;

import dev.ucc.core.progress.Failure;

/**
 * What the failure detector sees of a team's unfinished messages. A message that is only posted has
 * no clock, and costs the detector nothing.
 */
public abstract class WatchedMessages {
  final Clocks stalls = new Clocks();
  final Clocks deadlines = new Clocks();

  /** Grows whenever a message advances. */
  long activity;

  public abstract boolean isEmpty();

  /** Ends all messages. */
  public abstract void failAll(Failure failure);

  /** Notes that somebody has asked about a message, waits for it, or has stopped waiting. */
  public final void observe(WatchedMessage message) {
    stalls.start(message.stallClock);
    if (message.isAwaited()) {
      deadlines.start(message.deadlineClock);
    } else {
      deadlines.stop(message.deadlineClock);
    }
  }

  /** Notes that a message has advanced. */
  protected final void restartClocks(WatchedMessage message) {
    activity++;
    if (message.stallClock.running) {
      stop(message);
      observe(message);
    }
  }

  /** Notes that a message has ended. */
  protected final void forget(WatchedMessage message) {
    activity++;
    if (message.stallClock.running) {
      stop(message);
    }
  }

  private void stop(WatchedMessage message) {
    stalls.stop(message.stallClock);
    deadlines.stop(message.deadlineClock);
  }
}
