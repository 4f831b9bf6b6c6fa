package dev.ucc.core.collective;

import dev.ucc.core.job.Checks;
import java.util.ArrayList;
import java.util.List;

/**
 * A context's teams that have unfinished collectives. Teams advance independently, and in another
 * order on each rank, so no call may write what one of another team uses.
 */
public final class BusyTeams {
  /** The teams that had calls when they were last looked at, or have got some since. */
  private final List<PendingCalls> listed = new ArrayList<>();

  /** How many teams have calls. */
  int count;

  void list(PendingCalls team) {
    listed.add(team);
  }

  void unlist(PendingCalls team) {
    listed.remove(team);
  }

  /** Throws if a new call of one team conflicts with an unfinished one of another. */
  @SuppressWarnings("ReferenceEquality") // A queue equals only itself.
  void check(SignedCall call, PendingCalls own) {
    for (int i = listed.size() - 1; i >= 0; i--) {
      PendingCalls team = listed.get(i);
      if (team.head == null) {
        team.listed = false;
        listed.set(i, listed.getLast());
        listed.removeLast();
      } else if (team != own) {
        Call other = team.conflicting(call);
        if (other != null) {
          throw Checks.bad(
              call.kind(),
              "a buffer is in use by %s, and one of the two calls writes to it; calls of different teams run in no order, so wait for that one first"
                  .formatted(other.describe()));
        }
      }
    }
  }
}
