package dev.ucc.bootstrap;

import dev.ucc.bootstrap.Message.Fail;
import dev.ucc.bootstrap.Message.Failed;
import dev.ucc.bootstrap.Message.Findings;
import dev.ucc.bootstrap.Message.Inquire;
import dev.ucc.bootstrap.Message.Probe;
import dev.ucc.bootstrap.Message.Report;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the store knows of one team: where each member stands, and the first cause of failure.
 *
 * <p>A stalled member starts an inquiry. The store probes all members and sends their standings to
 * one asker, which judges them, so an inquiry costs messages in proportion to the team however many
 * ranks are stalled. Use on the store's thread.
 */
final class TeamBoard {
  /** How long a member has to answer before it counts as silent. */
  private static final long ANSWER_NANOS = Duration.ofMillis(400).toNanos();

  /** Askers that do not insist get at most one inquiry in this time. */
  private static final long INTERVAL_NANOS = Duration.ofMillis(400).toNanos();

  /** Bounds the findings' cost. Further askers learn the verdict of these as the team's failure. */
  private static final int MAX_ASKERS = 64;

  private final long team;
  private final Roster roster;
  private final Map<Integer, byte[]> standings = new HashMap<>();
  private final Set<Integer> closed = new HashSet<>();
  private final Set<Integer> askers = new HashSet<>();
  private final Set<Integer> unanswered = new HashSet<>();
  private List<Integer> members = List.of();
  private long startedNanos;
  private @Nullable Failed failed;

  TeamBoard(long team, Roster roster) {
    this.team = team;
    this.roster = roster;
  }

  void inquire(int from, Inquire inquire, long nowNanos) {
    if (failed != null) {
      roster.send(from, failed);
    } else if (isInquiring()) {
      if (inquire.insist() && askers.size() < MAX_ASKERS) {
        askers.add(from);
      }
    } else if (inquire.insist() || members.isEmpty() || nowNanos - startedNanos >= INTERVAL_NANOS) {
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
    if (report.closed()) {
      closed.add(from);
    }
    return report.closed() && closed.size() == report.size();
  }

  void fail(int from, Fail fail) {
    if (failed == null) {
      List<Integer> told = checked(fail.members());
      failed = new Failed(team, fail.cause());
      roster.send(told, failed);
    } else {
      roster.send(from, failed);
    }
  }

  boolean isInquiring() {
    return !askers.isEmpty();
  }

  /** Ends the inquiry if all have answered or the time is over. */
  void tick(long nowNanos) {
    if (!isInquiring() || (!unanswered.isEmpty() && nowNanos - startedNanos < ANSWER_NANOS)) {
      return;
    }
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
    roster.send(askers, new Findings(team, all, silent, left));
    askers.clear();
    unanswered.clear();
  }

  private List<Integer> checked(List<Integer> ranks) {
    for (int rank : ranks) {
      roster.checked(rank);
    }
    return ranks;
  }
}
