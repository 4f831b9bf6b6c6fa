package dev.ucc.core.progress;

/**
 * The part of a round that belongs to the whole context. Call with the progress lock held, unless a
 * method says otherwise. None but {@link #sleep} blocks, and an {@code int} is the work done.
 */
public interface RoundWork {
  /** Acts on what other threads have reported since the last {@link Engine#signal}. */
  int takeNews();

  /** Lets each transport do its own work. */
  int pollTransports();

  /** Opens, writes and reads all links. */
  int pollLinks();

  /** Sleeps in a transport, if one can: for the first time if it alone matters, else the second. */
  boolean sleep(long aloneNanos, long sharedNanos);

  /** Ends the current or next {@link #sleep}. Any thread may call this, without the lock. */
  void wakeup();

  /** Fails every team because progress has thrown. If this throws too, it is called again. */
  void failAll(Throwable cause);
}
