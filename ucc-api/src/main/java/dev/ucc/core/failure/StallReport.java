package dev.ucc.core.failure;

import dev.ucc.Team;
import dev.ucc.config.Words;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.Members;
import dev.ucc.core.progress.Operation;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Says whom a team's operations wait for, from the answers to one inquiry.
 *
 * @param running the call whose turn it is, which holds up all later ones
 * @param verdicts null if the store has not answered
 */
record StallReport(
    Members members,
    JobStore store,
    History history,
    IntFunction<Optional<String>> openingLinks,
    @Nullable WatchedCall running,
    @Nullable PositionAnalysis verdicts) {
  /** Returns whether the delay is not just that of data on its way. */
  boolean isSomebodyAbsent(Operation operation) {
    return operation instanceof WatchedMessage message
        ? !message.hasMoved()
        : verdicts == null
            || !verdicts.absentFrom(Objects.requireNonNull(running).number()).isEmpty();
  }

  /** Finds a member that has closed without doing what this one waits for. */
  Optional<Cause> closedMember(Clocks observed, long nowNanos) {
    if (verdicts == null || !verdicts.anyHasClosed()) {
      return Optional.empty();
    }
    Optional<Cause> found =
        running == null ? Optional.empty() : verdicts.closedBefore(running.number());
    for (Clocks.Clock each = observed.oldest(nowNanos);
        each != null && found.isEmpty();
        each = each.later) {
      found = closedPeer(verdicts, each.message);
    }
    return found;
  }

  private Optional<Cause> closedPeer(PositionAnalysis known, WatchedMessage message) {
    int me = members.rank();
    boolean any = message.peer() == Team.ANY_SOURCE;
    int blamed = -1;
    for (int rank = any ? members.size() - 1 : message.peer();
        rank >= (any ? 0 : message.peer());
        rank--) {
      if (rank != me) {
        long sent = known.standings().get(rank).messagesSent().getOrDefault(me, 0L);
        if (!known.hasClosed(rank) || message.survivesClose(rank, sent)) {
          return Optional.empty();
        }
        blamed = rank;
      }
    }
    return blamed < 0 ? Optional.empty() : Optional.of(known.closed(blamed, message.need()));
  }

  /**
   * Returns the lead, then the ranks as one ascending list, a line for each, and the job's report.
   */
  Cause explain(Operation operation, String lead, String jobReport) {
    List<Integer> ranks;
    String text;
    int holder = store.holderIn(members);
    if (verdicts == null && holder >= 0 && holder != members.rank()) {
      // Whoever this rank waits for is probably waiting too.
      ranks = List.of(holder);
      text = members.describe(holder) + ", which holds the job's store, is silent";
    } else if (operation instanceof WatchedMessage message) {
      ranks = message.peer() == Team.ANY_SOURCE ? others() : List.of(message.peer());
      text =
          "waiting for "
              + (ranks.isEmpty() ? "this rank" : Words.ranks(ranks))
              + ", which should be "
              + message.need()
              + (message.note().isEmpty() ? "" : "; " + message.note());
      ranks = withSilent(ranks);
    } else {
      WatchedCall call = Objects.requireNonNull(running);
      String name = call.name() + " #" + call.number();
      ranks = verdicts == null ? List.of() : verdicts.absentFrom(call.number());
      if (ranks.isEmpty()) {
        ranks = call.awaitedRanks();
        text =
            "nothing moves in "
                + name
                + (ranks.isEmpty() ? "" : " to or from " + Words.ranks(ranks))
                + (verdicts == null ? "" : ", though all ranks have arrived; a link may be cut");
      } else {
        text =
            Words.ranks(ranks) + (ranks.size() == 1 ? " has" : " have") + " not arrived at " + name;
      }
    }
    return new Cause(
        Cause.Kind.TIMEOUT,
        lead + ": " + text + details(ranks) + (jobReport.isEmpty() ? "" : "\n" + jobReport),
        ranks,
        0);
  }

  /** Adds the members that do not answer, since the awaited ones may be waiting for those. */
  private List<Integer> withSilent(List<Integer> awaited) {
    Set<Integer> ranks = new TreeSet<>(awaited);
    ranks.addAll(verdicts == null ? Set.of() : verdicts.silent());
    return List.copyOf(ranks);
  }

  private String details(List<Integer> ranks) {
    StringBuilder text = new StringBuilder();
    if (verdicts != null) {
      text.append(verdicts.details(ranks, history.lastMet()));
    } else if (members.size() > 1) {
      text.append("\n  The job's store does not answer, so it is frozen or this rank is cut off.");
    }
    for (int rank : ranks.subList(0, Math.min(ranks.size(), 4))) {
      openingLinks
          .apply(members.worldRank(rank))
          .ifPresent(state -> text.append("\n  To rank ").append(rank).append(", ").append(state));
    }
    return text.toString();
  }

  private List<Integer> others() {
    int me = members.rank();
    return IntStream.range(0, members.size()).filter(rank -> rank != me).boxed().toList();
  }
}
