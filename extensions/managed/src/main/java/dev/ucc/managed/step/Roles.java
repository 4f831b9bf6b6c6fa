package dev.ucc.managed.step;

import dev.ucc.managed.protocol.Quorum;

/**
 * Whose data counts in a step. In a job's first quorum that is every member's, since all load one
 * member's state before they compute.
 */
public record Roles(Quorum quorum) {
  boolean participates(int index) {
    return quorum.initial() || quorum.donors().get(index) < 0;
  }

  /** Returns this member's place among the participants, or -1. */
  public int rank() {
    return quorum.initial() ? quorum.index() : quorum.participantRank();
  }

  /** Returns the number of participants. */
  public int size() {
    return quorum.initial() ? members() : quorum.participants();
  }

  public int members() {
    return quorum.members().size();
  }

  boolean movesState() {
    return quorum.participants() < members();
  }
}
