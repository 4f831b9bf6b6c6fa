package dev.ucc.core.progress;

/** Something to wait for. Call with the progress lock held. */
public interface Goal {
  boolean isReached();

  /** Takes the steps that only a waiter for this goal takes, and returns how many. */
  default int poke() {
    return 0;
  }

  /** Returns whether it depends on what only a full round sees. */
  default boolean needsFullRounds() {
    return true;
  }

  /** Returns whether only the waiting thread can advance it. */
  default boolean isConfined() {
    return false;
  }

  /** Reacts to the waiter's interrupt. If the goal is not reached by that, the wait goes on. */
  default void interrupted() {}
}
