package dev.ucc.core.failure;

import dev.ucc.Team;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Operation;

/** What the failure detector sees of a send, a receive or a probe. */
public abstract class WatchedMessage extends Operation {
  /** Runs from when anybody first shows an interest in its end. */
  final Clocks.Clock stallClock = new Clocks.Clock(this);

  /** Runs while a thread or a future waits for it. */
  final Clocks.Clock deadlineClock = new Clocks.Clock(this);

  protected WatchedMessage(Engine engine) {
    super(engine);
  }

  /** Returns the other rank, or {@link Team#ANY_SOURCE}. */
  public abstract int peer();

  /** As {@link #describe}, with the tag. */
  public abstract String describeWithTag();

  /** Says what else may explain why it waits, or returns an empty text. */
  public String note() {
    return "";
  }

  /** Says what the other rank would have to do, such as {@code sending a message with tag 3}. */
  public abstract String need();

  /** Returns whether the other rank is known to have made the matching call. */
  public abstract boolean hasMoved();

  /** Returns whether it can still end well though a rank has closed after so many messages here. */
  public abstract boolean survivesClose(int rank, long messagesSent);
}
