package dev.ucc.managed.protocol;

/** How a member's state compares with the other members'. */
public enum Agreement {
  /** It is the same as most others', or there is nothing to compare it with. */
  SAME,
  /** It is the same as most others', but another member's has drifted. */
  OTHER_DRIFTED,
  /** It differs from most others', and the member will be healed. */
  DRIFTED,
  /** The states differ, and none has a majority. The member ends. */
  TIE,
  /** The job has gone on to another state. */
  OUTDATED;

  /** Returns whether the state is worth keeping. */
  public boolean isSound() {
    return this == SAME || this == OTHER_DRIFTED;
  }
}
