package dev.ucc.managed.quorum;

/**
 * Names a state: members with equal versions hold equal states.
 *
 * @param origin the quorum that committed its last step; or, for the state that a process started
 *     with or read from a checkpoint, a negative number of that process's own
 * @param step the number of steps in it, or -1 if there is no state
 */
public record Version(long origin, long step) implements Comparable<Version> {
  static final Version NONE = new Version(0, -1);

  static Version own(Peer peer, long step) {
    return new Version(-peer.incarnation(), step);
  }

  /** Returns whether a quorum has committed this state. */
  public boolean isCommitted() {
    return origin > 0 && exists();
  }

  boolean exists() {
    return step >= 0;
  }

  /** Returns whether a process started with this state, so that no quorum has touched it. */
  boolean isOwn() {
    return origin < 0;
  }

  @Override
  public int compareTo(Version other) {
    return origin != other.origin
        ? Long.compare(origin, other.origin)
        : Long.compare(step, other.step);
  }
}
