package dev.ucc.core;

import dev.ucc.Team;
import dev.ucc.core.call.Signature;
import dev.ucc.core.fault.Cause;
import dev.ucc.core.fault.Verdicts;
import dev.ucc.core.message.MessageOperation;
import dev.ucc.core.progress.Operation;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Says whom an operation waits for.
 *
 * @param verdicts null if the store has not answered
 */
record Delays(CoreTeam team, @Nullable Verdicts verdicts) {

  /** Returns whether the delay is not just that of data on its way. */
  boolean isSomebodyAbsent(Operation operation) {
    return !(operation instanceof Call call)
        ? operation.activity() == 0
        : verdicts == null || !verdicts.absentFrom(call.number).isEmpty();
  }

  /** Returns the lead, then the ranks as one ascending list, then a line for each. */
  Cause explain(Operation operation, String lead) {
    List<Integer> ranks;
    String text;
    int holder = team.context.teams.storeHolderIn(team.members);
    if (verdicts == null && holder >= 0 && holder != team.members.rank()) {
      // Whoever this rank waits for is probably waiting too.
      ranks = List.of(holder);
      text = team.members.describe(holder) + ", which holds the job's store, is silent";
    } else if (operation instanceof MessageOperation message) {
      ranks = message.peer() == Team.ANY_SOURCE ? others() : List.of(message.peer());
      text =
          "waiting for "
              + (ranks.isEmpty() ? "this rank" : Verdicts.list(ranks))
              + ", which should be "
              + message.need();
      ranks = withSilent(ranks);
    } else {
      Call call = (Call) operation;
      String name = Signature.name(call.arguments.word1()) + " #" + call.number;
      ranks = verdicts == null ? List.of() : verdicts.absentFrom(call.number);
      if (ranks.isEmpty()) {
        ranks = team.queue.awaitedRanks();
        text =
            "nothing moves in "
                + name
                + (ranks.isEmpty() ? "" : " to or from " + Verdicts.list(ranks))
                + (verdicts == null ? "" : ", though all ranks have arrived; a link may be cut");
      } else {
        text =
            Verdicts.list(ranks)
                + (ranks.size() == 1 ? " has" : " have")
                + " not arrived at "
                + name;
      }
    }
    return new Cause(Cause.Kind.TIMEOUT, lead + ": " + text + details(ranks), ranks, 0);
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
      text.append(verdicts.details(ranks, team.history.lastMet()));
    } else if (team.members.size() > 1) {
      text.append("\n  The job's store does not answer, so it is frozen or this rank is cut off.");
    }
    for (int rank : ranks.subList(0, Math.min(ranks.size(), 4))) {
      team.context
          .network
          .describeOpening(team.members.worldRank(rank))
          .ifPresent(state -> text.append("\n  To rank ").append(rank).append(", ").append(state));
    }
    return text.toString();
  }

  private List<Integer> others() {
    int me = team.members.rank();
    return IntStream.range(0, team.members.size()).filter(rank -> rank != me).boxed().toList();
  }
}
