package dev.ucc.core;

import dev.ucc.CollectiveMismatchException;
import dev.ucc.Team;
import dev.ucc.bootstrap.Message;
import dev.ucc.config.CoreSettings;
import dev.ucc.core.fault.Cause;
import dev.ucc.core.fault.Standing;
import dev.ucc.core.fault.Verdicts;
import dev.ucc.core.link.Port;
import dev.ucc.core.message.MessageOperation;
import dev.ucc.core.progress.Operation;
import dev.ucc.spi.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that none of a team's waits is silent or endless. Each second of a stall it has the
 * store ask where all members stand, which shows mismatches in which nobody sends, members that
 * have closed, and at the deadline who is missing.
 */
final class Watch {
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long ANSWER_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** How long a doomed team's operations may stand still, and how long they may take in all. */
  private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(600);

  private static final long MAX_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(1400);

  private final CoreTeam team;
  private final long warnNanos;
  private final Duration defaultTimeout;
  private @Nullable Duration timeout;
  private long inquiredNanos = System.nanoTime() - STALL_NANOS;
  private boolean insisting;
  private boolean warned;
  private long doomedNanos;
  private long doomedAfter;
  private @Nullable Cause suspicion;

  // What the last look has found.
  private long longestStall;
  private long shortestStall;
  private @Nullable Operation overdue;
  private @Nullable Operation slow;

  Watch(CoreTeam team, Settings settings, @Nullable Watch parent) {
    this.team = team;
    defaultTimeout = settings.get(CoreSettings.TIMEOUT);
    timeout = parent == null ? null : parent.timeout;
    warnNanos = TimeUnit.NANOSECONDS.convert(settings.get(CoreSettings.WARN_AFTER));
  }

  void setTimeout(Duration given) {
    timeout = given;
  }

  /** Asks the members for their calls, to show a mismatch that one signature does not explain. */
  void explain(Cause mismatch) {
    suspicion = mismatch;
    inquire(System.nanoTime(), true);
  }

  /** Looks at the team's unfinished operations. */
  void look(long now) {
    survey(now);
    long sinceInquiry = now - inquiredNanos;
    if (team.health.isDoomed()) {
      if (doomedNanos == 0 || doomedAfter != team.history.completed()) {
        doomedNanos = now;
        doomedAfter = team.history.completed();
      }
      long graceNanos = now - doomedNanos;
      if (graceNanos >= MAX_GRACE_NANOS || Math.min(graceNanos, shortestStall) >= GRACE_NANOS) {
        team.health.succumb();
      }
    } else if (insisting) {
      if (sinceInquiry >= ANSWER_NANOS) {
        judge(null);
      }
    } else if (overdue != null || (slow != null && !warned)) {
      if (sinceInquiry >= RETRY_NANOS) {
        inquire(now, true);
      }
    } else if (longestStall >= STALL_NANOS && sinceInquiry >= STALL_NANOS && !findStrayFrame()) {
      inquire(now, false);
    }
  }

  /**
   * Fails the team if a frame has come that the stalled call, or an earlier one, should have taken.
   * Its sender may by now be too far ahead for an inquiry to compare their calls.
   */
  private boolean findStrayFrame() {
    Call call = team.queue.head();
    if (call == null || call.number == 0) {
      return false;
    }
    try {
      for (Port.Unclaimed frame : team.context.network.port(team.members.id()).unclaimed()) {
        if ((int) (frame.word0() - call.signature(0)) <= 0) {
          int rank = team.members.teamRank(frame.peer());
          call.checkSignature(rank, frame.word0(), frame.word1(), frame.word2());
        }
      }
      return false;
    } catch (CollectiveMismatchException e) {
      team.health.broke(call, e);
      return true;
    }
  }

  private void survey(long now) {
    longestStall = 0;
    shortestStall = Long.MAX_VALUE;
    overdue = null;
    slow = null;
    Call call = team.queue.head();
    if (call != null) {
      call.look(now);
      consider(call, call.ageNanos(now), now);
    }
    if (!team.post.pending().isEmpty()) {
      for (MessageOperation message : team.post.pending()) {
        if (message.isObserved() || team.health.isDoomed()) {
          message.look(now);
          consider(message, message.awaitedNanos(now), now);
        }
      }
    }
    warned &= slow != null;
  }

  private void consider(Operation operation, long waitedNanos, long now) {
    long stalled = operation.stalledNanos(now);
    long limit = limitOf(operation);
    longestStall = Math.max(longestStall, stalled);
    shortestStall = Math.min(shortestStall, stalled);
    if (overdue == null && waitedNanos >= limit && stalled >= Math.min(limit / 4, STALL_NANOS)) {
      overdue = operation;
    } else if (slow == null && Math.min(waitedNanos, stalled) >= warnNanos) {
      slow = operation;
    }
  }

  private long limitOf(Operation operation) {
    Duration own = operation instanceof Call call ? call.arguments.timeout() : null;
    return TimeUnit.NANOSECONDS.convert(
        own != null ? own : timeout != null ? timeout : defaultTimeout);
  }

  private void inquire(long now, boolean insist) {
    inquiredNanos = now;
    insisting = insist;
    Members members = team.members;
    if (members.size() == 1) {
      judge(null);
    } else {
      team.context.coordinator.send(
          new Message.Inquire(members.id(), members.worldRanks(), insist));
    }
  }

  /** Acts on the store's findings, or on there being none. */
  void judge(Message.@Nullable Findings findings) {
    insisting = false;
    if (!team.health.isSound()) {
      return;
    }
    long now = System.nanoTime();
    survey(now);
    Verdicts verdicts = findings == null ? null : verdicts(findings);
    Cause cause = verdicts == null ? suspicion : verdicts.mismatch().orElse(suspicion);
    if (cause == null && verdicts != null) {
      cause = closedMember(verdicts).orElse(null);
    }
    Delays delays = new Delays(team, verdicts);
    if (cause == null && overdue != null) {
      long limit = limitOf(overdue);
      if (delays.isSomebodyAbsent(overdue) || overdue.stalledNanos(now) >= limit) {
        cause = delays.explain(overdue, "timed out after " + Log.time(limit));
      }
    }
    if (cause != null) {
      team.health.fail(cause, null);
    } else if (slow != null && !warned) {
      warned = true;
      Cause delay = delays.explain(slow, "still waiting after " + Log.time(warnNanos));
      Log.warn(slow.describe() + ": " + delay.message());
    }
  }

  private Verdicts verdicts(Message.Findings findings) {
    List<Standing> standings = new ArrayList<>();
    for (byte[] standing : findings.standings()) {
      standings.add(Standing.decode(standing));
    }
    standings.set(team.members.rank(), new Standing(team.history.recent(), false, Map.of()));
    List<Integer> silent = new ArrayList<>(findings.silent());
    silent.removeAll(List.of(team.members.rank()));
    return new Verdicts(
        standings, Set.copyOf(silent), Set.copyOf(findings.left()), team.members::describe);
  }

  /** Finds a member that has closed without doing what this one waits for. */
  private Optional<Cause> closedMember(Verdicts verdicts) {
    Call call = team.queue.head();
    Optional<Cause> found = call == null ? Optional.empty() : verdicts.closedBefore(call.number);
    for (MessageOperation message : team.post.pending()) {
      if (found.isEmpty() && message.isObserved()) {
        found = closedPeer(verdicts, message);
      }
    }
    return found;
  }

  private Optional<Cause> closedPeer(Verdicts verdicts, MessageOperation message) {
    int me = team.members.rank();
    int blamed = -1;
    for (int rank = team.members.size() - 1; rank >= 0; rank--) {
      if (rank != me && (rank == message.peer() || message.peer() == Team.ANY_SOURCE)) {
        long sent = verdicts.standings().get(rank).messagesSent().getOrDefault(me, 0L);
        if (!verdicts.hasClosed(rank) || message.survivesClose(rank, sent)) {
          return Optional.empty();
        }
        blamed = rank;
      }
    }
    return blamed < 0 ? Optional.empty() : Optional.of(verdicts.closed(blamed, message.need()));
  }
}
