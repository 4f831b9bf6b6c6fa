package dev.ucc.core.failure;

import dev.ucc.core.failure.MemberPosition.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Draws conclusions from where all members of a team stand.
 *
 * @param silent the members that did not answer, so that their standings may be old
 * @param left the members that have left the job
 * @param names gives words for a member, such as {@code rank 2 (node3, pid 811)}
 */
public record PositionAnalysis(
    List<MemberPosition> standings,
    Set<Integer> silent,
    Set<Integer> left,
    IntFunction<String> names) {
  private static final int MAX_DETAILS = 4;

  private record Made(int rank, Entry call) {}

  /** Finds the earliest call on which two members differ. */
  public Optional<Cause> mismatch() {
    Map<Long, Made> firstSeen = new HashMap<>();
    Made one = null;
    Made other = null;
    for (int rank = 0; rank < standings.size(); rank++) {
      for (Entry call : standings.get(rank).calls()) {
        Made known = firstSeen.putIfAbsent(call.number(), new Made(rank, call));
        if (known != null
            && known.call().word0() != call.word0()
            && (one == null || call.number() < one.call().number())) {
          one = known;
          other = new Made(rank, call);
        }
      }
    }
    return one == null || other == null
        ? Optional.empty()
        : Optional.of(
            mismatch(names.apply(one.rank()), one.call(), names.apply(other.rank()), other.call()));
  }

  /** Shows how the calls of two members differ that have both ended the team. */
  public Cause lastCallsDiffer() {
    return mismatch()
        .orElseGet(
            () ->
                Cause.of(
                    Cause.Kind.MISMATCH,
                    "the ranks made different calls\n  %s closed the team; %s\n  %s closed the team; %s"
                        .formatted(names.apply(0), lastCall(0), names.apply(1), lastCall(1))));
  }

  private String lastCall(int rank) {
    List<Entry> calls = standings.get(rank).calls();
    return calls.isEmpty() ? "it made no collective call" : "its last call was " + calls.getLast();
  }

  /** Shows two members' calls that should have been the same. */
  public static Cause mismatch(String member, Entry call, String otherMember, Entry otherCall) {
    String hint = "";
    if (call.number() != otherCall.number()) {
      long first = Math.min(call.number(), otherCall.number());
      hint = "\n  They first differed in call #" + first + " or before.";
    } else if (call.text().equals(otherCall.text())) {
      hint = "\n  They differ in a detail not shown, or in an earlier call.";
    }
    return Cause.of(
        Cause.Kind.MISMATCH,
        "the ranks made different calls\n  %s: %s\n  %s: %s%s"
            .formatted(member, call, otherMember, otherCall, hint));
  }

  public boolean hasClosed(int rank) {
    return standings.get(rank).closed() || left.contains(rank);
  }

  boolean anyHasClosed() {
    return !left.isEmpty() || standings.stream().anyMatch(MemberPosition::closed);
  }

  /** Blames a member that has closed the team without making the call of that number. */
  public Optional<Cause> closedBefore(long number) {
    for (int rank = 0; rank < standings.size(); rank++) {
      MemberPosition standing = standings.get(rank);
      if (hasClosed(rank) && Math.max(standing.started(), standing.lastCall()) < number) {
        return Optional.of(closed(rank, "making call #" + number));
      }
    }
    return Optional.empty();
  }

  /** Blames a member that has closed the team without doing something. */
  public Cause closed(int rank, String without) {
    return Cause.peer(
        rank,
        "%s closed the team without %s; %s. See that rank's output"
            .formatted(names.apply(rank), without, lastCall(rank)));
  }

  /** Returns the members that have not started the call of that number, or do not answer. */
  public List<Integer> absentFrom(long number) {
    List<Integer> absent = new ArrayList<>();
    for (int rank = 0; rank < standings.size(); rank++) {
      if (silent.contains(rank) || standings.get(rank).started() < number) {
        absent.add(rank);
      }
    }
    return absent;
  }

  /**
   * Gives a line for each of some members, with the last call that it is known to have made.
   *
   * @param met the last call that all members are known to have made
   */
  public String details(List<Integer> ranks, @Nullable Entry met) {
    StringBuilder text = new StringBuilder();
    for (int rank : ranks.subList(0, Math.min(ranks.size(), MAX_DETAILS))) {
      MemberPosition standing = standings.get(rank);
      Entry last = standing.calls().isEmpty() ? null : standing.calls().getLast();
      last = met != null && standing.started() < met.number() ? met : last;
      if (last == null && !silent.contains(rank)) {
        text.append("\n  ")
            .append(names.apply(rank))
            .append(": it has made no collective call on this team");
        continue;
      }
      text.append("\n  ").append(names.apply(rank));
      text.append(silent.contains(rank) ? " does not answer, so it is frozen or cut off; " : ": ");
      text.append(last == null ? "no call of it is known" : "its last known call is " + last);
    }
    return text
        + (ranks.size() > MAX_DETAILS ? "\n  and " + (ranks.size() - MAX_DETAILS) + " more" : "");
  }
}
