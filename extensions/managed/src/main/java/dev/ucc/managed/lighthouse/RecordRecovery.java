package dev.ucc.managed.lighthouse;

import dev.ucc.managed.lighthouse.Journal.Certainty;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.QuorumMessage.Hello;
import dev.ucc.managed.protocol.StateVersion;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Completes a starting lighthouse's past from what the members report, where its journal may lack
 * the end. Every commit that is missing has the vote of all members of the last quorum, so once
 * they have reported, there is none that a living member knows of.
 */
final class RecordRecovery {
  /** Several times the pause between a member's attempts to reconnect. */
  private static final long GRACE_NANOS = 500_000_000;

  private final Certainty certainty;
  private final long joinTimeoutNanos;
  private final long startNanos;
  private final Set<MemberId> reported = new HashSet<>();

  RecordRecovery(Certainty certainty, long joinTimeoutNanos, long nowNanos) {
    this.certainty = certainty;
    this.joinTimeoutNanos = joinTimeoutNanos;
    startNanos = nowNanos;
  }

  /** Returns the past with what a member knows beyond it. */
  JobRecord add(JobRecord known, Hello hello) {
    reported.add(hello.peer());
    JobRecord past = known;
    if (hello.quorumId() > past.quorumId()) {
      past = past.formed(hello.quorumId(), hello.peers(), StateVersion.NONE);
    }
    for (StateVersion state : List.of(hello.start(), hello.state())) {
      past = state.isCommitted() && state.compareTo(past.head()) > 0 ? past.committed(state) : past;
    }
    return past;
  }

  /** Returns why the past cannot be trusted yet, or nothing if it can. */
  String obstacle(JobRecord past, Predicate<MemberId> ended, long nowNanos) {
    long waitedNanos = nowNanos - startNanos;
    if (certainty == Certainty.EXACT
        || (certainty == Certainty.LAST_QUORUM && waitedNanos >= joinTimeoutNanos)) {
      return "";
    }
    List<MemberId> missing =
        past.quorum().stream()
            .filter(peer -> !reported.contains(peer) && !ended.test(peer))
            .toList();
    if (!missing.isEmpty()) {
      return MemberId.names(missing)
          + " to reconnect or be restarted: the lighthouse was restarted, and they may have"
          + " committed a step that the others do not know of";
    }
    return certainty == Certainty.NONE && waitedNanos < GRACE_NANOS
        ? "members of an earlier lighthouse, if any, to reconnect"
        : "";
  }
}
