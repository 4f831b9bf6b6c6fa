package dev.ucc.core.progress;

/** Something that a thread waits for. Call with the progress lock held. */
public interface Goal {
  boolean isReached();

  /**
   * Works on the one place that the goal depends on, such as a link, without blocking.
   *
   * @return how many things it did
   */
  default int poll() {
    return 0;
  }

  /** Returns whether {@link #poll} is not enough, so that a waiter must run whole rounds. */
  default boolean needsRounds() {
    return true;
  }

  /** Tells that the wait has lasted more than a moment, so it needs a deadline. */
  default void prolonged() {}

  /** Reacts to the waiter's interrupt. If the goal is not reached by that, the wait goes on. */
  default void interrupted() {}
}
