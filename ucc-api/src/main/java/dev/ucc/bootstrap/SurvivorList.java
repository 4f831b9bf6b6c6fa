package dev.ucc.bootstrap;

import dev.ucc.bootstrap.Roster.Asker;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Who is left of a team that is being shrunk. The store decides that once, so every member gets the
 * same answer whatever happens later. Use on the store's thread.
 */
final class SurvivorList {
  private final List<Integer> members;
  private final Roster roster;
  private final Set<Integer> offered = new HashSet<>();
  private final List<Asker> askers = new ArrayList<>();
  private @Nullable List<byte[]> answer;
  private boolean insisted;

  SurvivorList(List<Integer> members, Roster roster) {
    members.forEach(roster::checked);
    this.members = members;
    this.roster = roster;
  }

  void offer(int rank, int request, boolean insist) {
    askers.add(new Asker(rank, request));
    if (answer == null) {
      offered.add(rank);
      insisted |= insist;
    }
  }

  /** Answers those that wait, unless a member may still offer itself. */
  void answerIfComplete(IntPredicate hasClosedTeam) {
    if (answer == null) {
      for (int member : members) {
        if (!insisted
            && !offered.contains(member)
            && roster.isConnected(member)
            && !hasClosedTeam.test(member)) {
          return;
        }
      }
      offered.removeIf(member -> !roster.isConnected(member));
      answer = members.stream().map(member -> new byte[offered.contains(member) ? 1 : 0]).toList();
    }
    roster.answer(askers, answer);
    askers.clear();
  }

  /** Returns whether a rank is a member that is sure not to be in the new team. */
  boolean excludes(int rank) {
    return members.contains(rank)
        && (answer == null ? !roster.isConnected(rank) : !offered.contains(rank));
  }

  /** Returns whether the list was closed without waiting for a member that is still connected. */
  boolean wasCutShort() {
    return insisted;
  }
}
