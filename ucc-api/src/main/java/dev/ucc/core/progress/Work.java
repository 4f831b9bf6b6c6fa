package dev.ucc.core.progress;

/**
 * All that a context has to advance. Call with the progress lock held, unless it says otherwise.
 */
public interface Work {
  /**
   * Advances what this thread may, without blocking, and returns how many things it did.
   *
   * @param full whether to go beyond the running calls: to all links, the store and the deadlines
   */
  int round(boolean full);

  /** Returns whether anything needs rounds to go on, though nobody waits. */
  boolean isPending();

  /** Sleeps in a transport, if one can, for the first time if it alone matters, else the second. */
  boolean sleep(long aloneNanos, long sharedNanos);

  /** Ends the current or next {@link #sleep}. Any thread may call this, without the lock. */
  void wakeup();
}
