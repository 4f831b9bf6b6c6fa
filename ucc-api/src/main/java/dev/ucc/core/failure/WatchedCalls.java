package dev.ucc.core.failure;

import dev.ucc.core.progress.Failure;
import org.jspecify.annotations.Nullable;

/** What the failure detector sees of a team's unfinished collectives. */
public interface WatchedCalls {
  /** Returns the call whose turn it is. */
  @Nullable WatchedCall running();

  /** Of the calls that have their own timeout, returns the one whose deadline is first. */
  @Nullable WatchedCall firstDue();

  /** Returns whether any has the team's timeout. */
  boolean anyHasTeamTimeout();

  /** Returns whether a thread or a future waits for any. */
  boolean isAwaited();

  /** Stops for good, and lets go of the running call's buffers. The calls do not end yet. */
  void halt();

  /** Ends all calls. */
  void failAll(Failure failure);
}
