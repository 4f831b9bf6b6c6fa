package dev.ucc.managed.quorum;

import dev.ucc.managed.quorum.Message.Hello;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Rebuilds the job's past from what members report to a lighthouse that has just started.
 *
 * <p>A commit beyond the newest reported one needs the vote of one of that one's keepers. So once
 * every keeper has reported, there is none, and steps in doubt can be aborted. A keeper that was
 * restarted cannot say whom it gave its state to; then all others get time to report too.
 */
final class Recovery {
  /** Several times the pause between a member's attempts to reconnect. */
  static final long GRACE_NANOS = 500_000_000;

  private final long joinTimeoutNanos;
  private final long startNanos;
  private final Map<Peer, Lineage> reports = new LinkedHashMap<>();
  private long firstReportNanos;
  private int expectedMembers;

  Recovery(long joinTimeoutNanos, long nowNanos) {
    this.joinTimeoutNanos = joinTimeoutNanos;
    startNanos = nowNanos;
  }

  void add(Hello hello, long nowNanos) {
    if (reports.isEmpty()) {
      firstReportNanos = nowNanos;
    }
    reports.put(hello.peer(), hello.lineage());
    expectedMembers = Math.max(expectedMembers, hello.expectedMembers());
  }

  /** Returns the newest past that was reported, with all who were named as its keepers. */
  Lineage lineage() {
    Lineage newest =
        reports.values().stream().max(Comparator.comparing(Lineage::head)).orElse(Lineage.EMPTY);
    List<Peer> keepers =
        reports.values().stream()
            .filter(report -> report.head().equals(newest.head()))
            .flatMap(report -> report.keepers().stream())
            .distinct()
            .toList();
    return new Lineage(newest.commits(), keepers);
  }

  /** Returns why {@link #lineage} cannot be trusted yet, or nothing if it can. */
  String obstacle(Predicate<Peer> ended, long nowNanos) {
    List<Peer> keepers = lineage().keepers();
    List<Peer> silent = keepers.stream().filter(peer -> !reports.containsKey(peer)).toList();
    List<Peer> missing = silent.stream().filter(ended.negate()).toList();
    if (!missing.isEmpty()) {
      return Peer.names(missing)
          + " to reconnect or be restarted: the lighthouse was restarted, and they may have"
          + " committed a step that the others do not know of";
    }
    long names = reports.keySet().stream().map(Peer::name).distinct().count();
    if ((!keepers.isEmpty() && silent.isEmpty())
        || (expectedMembers > 0 && names >= expectedMembers)) {
      return "";
    }
    if (expectedMembers > 0 && nowNanos - firstReportNanos < joinTimeoutNanos) {
      return "all %s members of the job, up to the join timeout; %s connected"
          .formatted(expectedMembers, names);
    }
    return nowNanos - startNanos < GRACE_NANOS
        ? "members of an earlier lighthouse, if any, to reconnect"
        : "";
  }
}
