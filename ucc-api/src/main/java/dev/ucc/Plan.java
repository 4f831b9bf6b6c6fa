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

  /**
   * As {@link #post}, but may use the request of an earlier run again, so that it allocates
   * nothing. The caller must have waited for that request, and must not ask it about that run any
   * more.
   */
  default Request repost(Request ended) {
    return post();
  }
}
