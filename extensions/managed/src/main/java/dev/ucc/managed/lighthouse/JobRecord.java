package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.StateVersion;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a lighthouse must still know of its job after a restart.
 *
 * @param quorumId the last quorum's, or 0
 * @param quorum the members of that quorum that have not left
 * @param startedStep the highest step that a quorum has started from since the last commit, or -1
 * @param finishers the names and processes of the members that have left with the newest state and
 *     want no more steps. While there is one, and nobody else wants a step, the job is finished.
 */
record JobRecord(
    StateHistory lineage,
    long quorumId,
    List<MemberId> quorum,
    long startedStep,
    Map<String, Long> finishers) {
  static final JobRecord NONE = new JobRecord(StateHistory.EMPTY, 0, List.of(), -1, Map.of());

  StateVersion head() {
    return lineage.head();
  }

  /** Returns the highest step that the job has been at since it last committed, or -1. */
  long reachedStep() {
    return Math.max(lineage.lastStep(), startedStep);
  }

  /** Returns the past after a commit of the last quorum. */
  JobRecord committed(StateVersion result) {
    return new JobRecord(lineage.with(result, quorum), quorumId, quorum, -1, Map.of());
  }

  /** Returns the past after a quorum has formed, which starts from a state. */
  JobRecord formed(long id, List<MemberId> members, StateVersion state) {
    StateHistory next;
    if (state.isOwn() && (head().exists() || lineage.commits().isEmpty())) {
      next = lineage.with(new StateVersion(id, -1), members);
    } else {
      next =
          lineage.withKeepers(
              Stream.concat(lineage.keepers().stream(), members.stream()).distinct().toList());
    }
    return new JobRecord(next, id, members, Math.max(startedStep, state.step()), Map.of());
  }

  /** Returns the past without the members that have ended for good. */
  JobRecord without(Predicate<MemberId> ended) {
    return new JobRecord(
        lineage.withKeepers(lineage.keepers().stream().filter(ended.negate()).toList()),
        quorumId,
        quorum.stream().filter(ended.negate()).toList(),
        startedStep,
        finishers);
  }

  JobRecord withFinisher(String name, long process) {
    Map<String, Long> all = new TreeMap<>(finishers);
    all.put(name, process);
    return new JobRecord(lineage, quorumId, quorum, startedStep, all);
  }

  JobRecord unfinished() {
    return new JobRecord(lineage, quorumId, quorum, startedStep, Map.of());
  }
}
