package dev.ucc;

/**
 * A collective that is checked once and run many times on the same buffers, one run at a time.
 * Starting it while it runs throws {@link IllegalStateException}. Other ranks may make the same
 * call without a plan.
 */
public interface Plan {
  /** Runs the collective and waits for it. Once warm, this allocates nothing. */
  void run();

  /** Starts the collective, as {@link Team#post} does. */
  Request post();
}
