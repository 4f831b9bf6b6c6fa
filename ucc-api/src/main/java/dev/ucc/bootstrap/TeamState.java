package dev.ucc.bootstrap;

import dev.ucc.bootstrap.Message.Differed;
import dev.ucc.bootstrap.Message.Fail;
import dev.ucc.bootstrap.Message.Failed;
import dev.ucc.bootstrap.Message.Findings;
import dev.ucc.bootstrap.Message.Inquire;
import dev.ucc.bootstrap.Message.Probe;
import dev.ucc.bootstrap.Message.Report;
import dev.ucc.bootstrap.Message.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the store knows of one team: where each member stands, and the first cause of failure.
 *
 * <p>A stalled member starts an inquiry. The store probes all members and sends their standings to
 * one asker, which judges them, so an inquiry costs messages in proportion to the team however many
 * ranks are stalled. Only a waiter knows whether it needs a member that has closed, so every asker
 * gets findings once after such news.
 *
 * <p>A member's last calls may have shown it nothing of the others', as at the root of a broadcast.
 * So the board compares the members' digests as they end the team. Use on the store's thread.
 */
final class TeamState {
  /** How long a member has to answer before it counts as silent. */
  private static final long ANSWER_NANOS = Duration.ofMillis(400).toNanos();

  /** Askers that do not insist get at most one inquiry in this time. */
  private static final long INTERVAL_NANOS = Duration.ofMillis(400).toNanos();

  /** Findings go out in batches, since the first askers' verdict often makes the rest needless. */
  private static final int BATCH_ASKERS = 64;

  private static final long BATCH_NANOS = Duration.ofMillis(20).toNanos();

  private final long team;
  private final Roster roster;
  private final Map<Integer, byte[]> standings = new HashMap<>();
  private final Set<Integer> closing = new HashSet<>();
  private final Set<Integer> closed = new HashSet<>();
  private final Set<Integer> askers = new HashSet<>();
  private final Set<Integer> unanswered = new HashSet<>();
  private final Map<Integer, Findings> undelivered = new LinkedHashMap<>();

  /** For each asker, how many members had closed or left when it last got findings. */
  private final Map<Integer, Integer> knownGone = new HashMap<>();

  private List<Integer> members = List.of();
  private long batchNanos;
  private long startedNanos;
  private @Nullable Failed failed;

  private record Ending(int rank, Report report) {}

  /** For each number of calls, the first member that ended with so many. */
  private final Map<Long, Ending> endings = new HashMap<>();

  private @Nullable Ending firstClosed;

  TeamState(long team, Roster roster) {
    this.team = team;
    this.roster = roster;
  }

  void inquire(int from, Inquire inquire, long nowNanos) {
    boolean entitled =
        inquire.insist() || countGone(checked(inquire.members())) > knownGone.getOrDefault(from, 0);
    if (failed != null) {
      roster.send(from, failed);
    } else if (!askers.isEmpty()) {
      if (entitled) {
        askers.add(from);
      }
    } else if (entitled || members.isEmpty() || nowNanos - startedNanos >= INTERVAL_NANOS) {
      members = checked(inquire.members());
      askers.add(from);
      startedNanos = nowNanos;
      for (int member : members) {
        if (roster.isConnected(member) && !closed.contains(member)) {
          unanswered.add(member);
        }
      }
      roster.send(unanswered, new Probe(team));
    }
  }

  /** Takes a report, and returns whether all members have now closed the team. */
  boolean report(int from, Report report) {
    // The answer to a probe may follow the last word, which it must not replace.
    if (!closed.contains(from)) {
      standings.put(from, report.standing());
    }
    unanswered.remove(from);
    Stage stage = report.stage();
    if (stage == Stage.CLOSING) {
      closing.add(from);
    } else if (stage != Stage.OPEN && failed == null) {
      compare(new Ending(from, report));
    }
    return (stage == Stage.CLOSED || stage == Stage.FAILED)
        && closed.add(from)
        && closed.size() == report.size();
  }

  private void compare(Ending ending) {
    Report report = ending.report();
    Ending sameCount = endings.putIfAbsent(report.calls(), ending);
    if (sameCount != null && sameCount.report().digest() != report.digest()) {
      tellDifference(sameCount, ending);
    } else if (report.stage() == Stage.CLOSED && firstClosed == null) {
      firstClosed = ending;
    } else if (report.stage() == Stage.CLOSED
        && firstClosed != null
        && firstClosed.report().calls() != report.calls()) {
      tellDifference(firstClosed, ending);
    }
  }

  private void tellDifference(Ending one, Ending other) {
    List<Integer> ranks = List.of(one.rank(), other.rank());
    roster.send(
        ranks,
        new Differed(team, ranks, List.of(one.report().standing(), other.report().standing())));
  }

  void fail(int from, Fail fail) {
    if (failed == null) {
      List<Integer> told = checked(fail.members());
      failed = new Failed(team, fail.cause());
      roster.send(told, failed);
      undelivered.clear();
    } else {
      roster.send(from, failed);
    }
  }

  boolean hasClosed(int rank) {
    return closed.contains(rank);
  }

  boolean isInquiring() {
    return !askers.isEmpty() || !undelivered.isEmpty();
  }

  /** Ends the inquiry if all have answered or the time is over, and sends findings that are due. */
  void tick(long nowNanos) {
    boolean due = undelivered.isEmpty() || nowNanos - batchNanos >= BATCH_NANOS;
    if (!askers.isEmpty() && (unanswered.isEmpty() || nowNanos - startedNanos >= ANSWER_NANOS)) {
      conclude();
    }
    if (due) {
      batchNanos = nowNanos;
      var each = undelivered.entrySet().iterator();
      for (int sent = 0; sent < BATCH_ASKERS && each.hasNext(); sent++) {
        Map.Entry<Integer, Findings> next = each.next();
        roster.send(next.getKey(), next.getValue());
        each.remove();
      }
    }
  }

  private void conclude() {
    List<byte[]> all = new ArrayList<>();
    List<Integer> silent = new ArrayList<>();
    List<Integer> left = new ArrayList<>();
    for (int member : members) {
      if (!roster.isConnected(member)) {
        left.add(all.size());
      } else if (unanswered.contains(member)) {
        silent.add(all.size());
      }
      all.add(standings.getOrDefault(member, new byte[0]));
    }
    Findings findings = new Findings(team, all, silent, left);
    int gone = countGone(members);
    for (int asker : askers) {
      undelivered.put(asker, findings);
      knownGone.put(asker, gone);
    }
    askers.clear();
    unanswered.clear();
  }

  private int countGone(List<Integer> ranks) {
    int gone = 0;
    for (int rank : ranks) {
      gone += closed.contains(rank) || closing.contains(rank) || !roster.isConnected(rank) ? 1 : 0;
    }
    return gone;
  }

  private List<Integer> checked(List<Integer> ranks) {
    for (int rank : ranks) {
      roster.checked(rank);
    }
    return ranks;
  }
}
