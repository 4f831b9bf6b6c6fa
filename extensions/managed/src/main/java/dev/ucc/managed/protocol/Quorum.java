package dev.ucc.managed.protocol;

import java.util.List;

/**
 * One member's view of who takes a step. All members get the same values but for {@code index}.
 *
 * @param id stays the same from step to step only while every step commits with the same members;
 *     it is never used again, also by a restarted lighthouse
 * @param step the number of steps in the state that this step starts from
 * @param members the names, sorted, of participants and healing members alike
 * @param index this member's place in {@code members}
 * @param donors for each member, the index of the one that it heals from, or -1 if it participates
 * @param minReplicas the lighthouse's least number of members; participants may be fewer
 * @param initial whether no step has been committed yet, so that all take one member's own state
 * @param lostStep the step that the job had reached when every holder of its state ended, if this
 *     quorum starts again from an earlier one; else -1
 */
public record Quorum(
    long id,
    long step,
    List<String> members,
    int index,
    List<Integer> donors,
    int minReplicas,
    boolean initial,
    long lostStep) {

  /** Returns whether this member must load its donor's state before it votes yes. */
  public boolean healing() {
    return donor() >= 0;
  }

  /** Returns the index of this member's donor, or -1. */
  public int donor() {
    return donors.get(index);
  }

  /** Returns the number of members that hold the state; at least 1. */
  public int participants() {
    return participantsBefore(members.size());
  }

  /** Returns this member's place among the participants, or -1 while it heals. */
  public int participantRank() {
    return healing() ? -1 : participantsBefore(index);
  }

  private int participantsBefore(int end) {
    int count = 0;
    for (int i = 0; i < end; i++) {
      count += donors.get(i) < 0 ? 1 : 0;
    }
    return count;
  }
}
