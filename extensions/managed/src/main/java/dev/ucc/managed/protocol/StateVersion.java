package dev.ucc.managed.protocol;

/**
 * Names a state: members with equal versions hold equal states.
 *
 * @param origin the quorum that committed its last step; or, for the state that a process started
 *     with or read from a checkpoint, a negative number of that process's own
 * @param step the number of steps in it, or -1 if there is no state
 */
public record StateVersion(long origin, long step) implements Comparable<StateVersion> {
  public static final StateVersion NONE = new StateVersion(0, -1);

  public static StateVersion own(MemberId peer, long step) {
    return new StateVersion(-peer.incarnation(), step);
  }

  /** Returns whether a quorum has committed this state. */
  public boolean isCommitted() {
    return origin > 0 && exists();
  }

  public boolean exists() {
    return step >= 0;
  }

  /** Returns whether a process started with this state, so that no quorum has touched it. */
  public boolean isOwn() {
    return origin < 0;
  }

  @Override
  public int compareTo(StateVersion other) {
    return origin != other.origin
        ? Long.compare(origin, other.origin)
        : Long.compare(step, other.step);
  }
}
