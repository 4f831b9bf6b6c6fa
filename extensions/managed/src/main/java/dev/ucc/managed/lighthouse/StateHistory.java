package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.StateVersion;
import java.util.ArrayList;
import java.util.List;

/**
 * The states that a job has had.
 *
 * @param commits the last version that each recent quorum committed, oldest first. One without a
 *     state marks where the job began, or began again.
 * @param keepers all who may hold the newest version, and so may have built on it: those who
 *     committed it, and the members of every quorum since
 */
record StateHistory(List<StateVersion> commits, List<MemberId> keepers) {
  static final StateHistory EMPTY = new StateHistory(List.of(), List.of());
  static final int MAX_COMMITS = 256;

  /** Returns the version that the next step must start from, if it exists. */
  StateVersion head() {
    return commits.isEmpty() ? StateVersion.NONE : commits.getLast();
  }

  /** Returns the step of the last commit, also if its state is lost, or -1. */
  long lastStep() {
    for (StateVersion commit : commits.reversed()) {
      if (commit.exists()) {
        return commit.step();
      }
    }
    return -1;
  }

  /** Returns this lineage with a new head, which exactly these members keep. */
  StateHistory with(StateVersion head, List<MemberId> members) {
    List<StateVersion> next = new ArrayList<>(commits);
    if (head().origin() == head.origin()) {
      next.removeLast();
    } else if (next.size() == MAX_COMMITS) {
      next.removeFirst();
    }
    next.add(head);
    return new StateHistory(next, members);
  }

  /** Returns whether a version is known to have been committed. */
  boolean contains(StateVersion version) {
    return commits.stream()
        .anyMatch(commit -> commit.origin() == version.origin() && commit.step() >= version.step());
  }

  /** Returns whether a member holds a committed state that is surely not of this job's past. */
  boolean contradicts(StateVersion state) {
    boolean forgotten =
        !commits.isEmpty()
            && commits.getFirst().exists()
            && state.compareTo(commits.getFirst()) < 0;
    return state.isCommitted() && !forgotten && !contains(state);
  }

  StateHistory withKeepers(List<MemberId> members) {
    return new StateHistory(commits, members);
  }
}
