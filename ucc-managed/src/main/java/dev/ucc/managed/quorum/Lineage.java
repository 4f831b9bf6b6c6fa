package dev.ucc.managed.quorum;

import java.util.ArrayList;
import java.util.List;

/**
 * A job's past. Every member keeps a copy, from which a restarted lighthouse rebuilds its own.
 *
 * @param commits the last version that each recent quorum committed, oldest first. One without a
 *     state marks where the job began again.
 * @param keepers all who may hold the newest version, and so may have built on it: those who
 *     committed it, and the members of every quorum since
 */
record Lineage(List<Version> commits, List<Peer> keepers) {
  static final Lineage EMPTY = new Lineage(List.of(), List.of());
  static final int MAX_COMMITS = 256;

  /** Returns the version that the next step must start from, if it exists. */
  Version head() {
    return commits.isEmpty() ? Version.NONE : commits.getLast();
  }

  /** Returns the step of the last commit, also if its state is lost, or -1. */
  long lastStep() {
    for (Version commit : commits.reversed()) {
      if (commit.exists()) {
        return commit.step();
      }
    }
    return -1;
  }

  /** Returns this lineage with a new head, which exactly these members keep. */
  Lineage with(Version head, List<Peer> members) {
    List<Version> next = new ArrayList<>(commits);
    if (head().origin() == head.origin()) {
      next.removeLast();
    } else if (next.size() == MAX_COMMITS) {
      next.removeFirst();
    }
    next.add(head);
    return new Lineage(next, members);
  }

  /** Returns whether a version is known to have been committed. */
  boolean contains(Version version) {
    return commits.stream()
        .anyMatch(commit -> commit.origin() == version.origin() && commit.step() >= version.step());
  }

  /** Returns whether a member's past holds a commit that this one surely lacks. */
  boolean contradicts(Lineage other) {
    Version head = other.head();
    boolean forgotten = commits.size() == MAX_COMMITS && head.compareTo(commits.getFirst()) < 0;
    return head.exists() && !forgotten && !contains(head);
  }
}
