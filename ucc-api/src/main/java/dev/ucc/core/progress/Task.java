package dev.ucc.core.progress;

/**
 * RoundWork that every round advances, from {@link Engine#schedule} until it is idle. Call with the
 * progress lock held.
 */
public abstract class Task {
  boolean scheduled;

  /** Does what can be done without blocking, and returns how many things it did. */
  protected abstract int step();

  /** Returns false once the rounds can leave it alone. */
  protected abstract boolean isBusy();
}
