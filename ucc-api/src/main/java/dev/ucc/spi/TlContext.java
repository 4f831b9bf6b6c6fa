package dev.ucc.spi;

import java.io.IOException;

/** A transport's state on one rank. It owns the links, which serve all teams. */
public interface TlContext extends AutoCloseable {
  /**
   * Creates a team's state. This is cheap: it reserves no socket, memory segment or device, and
   * loads no native library. A transport with links alone keeps the default.
   */
  default TlTeam createTeam(TlTeamEnvironment team) {
    return TlTeam.LINKS_ONLY;
  }

  /**
   * Starts a link to a peer, which {@link Link#open} then completes. When either rank of a pair
   * first needs the link, the core calls this on both, once. So the two need no rule for dialling
   * at the same time: let the lower rank listen and publish its address, and the higher one dial.
   *
   * @param peer the peer's rank in the context
   */
  default Link connect(int peer) throws IOException {
    throw new IOException("this transport has no links");
  }

  /**
   * Does pending work without blocking, such as accepting connections and learning which links are
   * {@linkplain Link#ready ready}. The core calls it every few microseconds while a thread waits,
   * and about every 50 ms otherwise.
   *
   * @return how many things it did, or 0
   */
  default int progress() {
    return 0;
  }

  /**
   * Blocks until a link may be read, a link whose last write fell short may be written, {@link
   * #wakeup} is called, or the time is over. Only a platform thread calls this.
   *
   * @return false, at once, if the transport cannot sleep; the core then polls it
   */
  default boolean sleep(long maxNanos) {
    return false;
  }

  /** Ends the current or next {@link #sleep}. Any thread may call this, without the lock. */
  default void wakeup() {}

  /** Releases all that is left. The core has closed the teams and links before. */
  @Override
  void close();
}
