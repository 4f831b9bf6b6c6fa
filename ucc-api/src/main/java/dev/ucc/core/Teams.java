package dev.ucc.core;

import dev.ucc.bootstrap.Message;
import dev.ucc.core.fault.Cause;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/** A context's open teams, and the ranks that it has lost. */
final class Teams {
  private record Loss(String how, boolean confirmed) {}

  /** Bounds {@link #early}, where the failures of teams that are closed here also end up. */
  private static final int EARLY_KEPT = 256;

  private final CoreContext context;
  private final int storeHolder;
  private final Map<Long, CoreTeam> open = new LinkedHashMap<>();
  private final Map<Integer, Loss> losses = new LinkedHashMap<>();

  /** The failures of teams that a quicker member has already made, and this rank not yet. */
  private final SequencedMap<Long, Cause> early = new LinkedHashMap<>();

  private volatile boolean troubled;

  /** Takes the rank that holds the store, or -1 if a launcher does. */
  Teams(CoreContext context, int storeHolder) {
    this.context = context;
    this.storeHolder = storeHolder;
  }

  void add(CoreTeam team) {
    open.put(team.members.id(), team);
    Cause known = early.remove(team.members.id());
    if (known != null) {
      team.health.doom(known, true);
    }
    for (Map.Entry<Integer, Loss> loss : losses.entrySet()) {
      tell(team, loss.getKey(), loss.getValue());
    }
  }

  void remove(CoreTeam team) {
    open.remove(team.members.id());
  }

  /** Returns the teams, newest first. */
  List<CoreTeam> all() {
    return new ArrayList<>(open.values()).reversed();
  }

  void handle(Message message) {
    if (message instanceof Message.Died died) {
      lost(died.rank(), died.how(), true);
      context.network.forget(died.rank(), "it " + died.how());
    } else if (message instanceof Message.Findings findings) {
      CoreTeam team = open.get(findings.team());
      if (team != null) {
        team.watch.judge(findings);
      }
    } else if (message instanceof Message.Failed failed) {
      troubled = true;
      CoreTeam team = open.get(failed.team());
      if (team != null) {
        team.health.doom(Cause.decode(failed.cause()), true);
      } else {
        early.put(failed.team(), Cause.decode(failed.cause()));
        if (early.size() > EARLY_KEPT) {
          early.pollFirstEntry();
        }
      }
    }
  }

  /**
   * Dooms the teams with a rank, or all of them for the store, which is rank -1.
   *
   * @param confirmed whether the store says so, and not just a link, which may echo another failure
   */
  void lost(int rank, String how, boolean confirmed) {
    Loss known = losses.get(rank);
    if (known == null || (confirmed && !known.confirmed())) {
      Loss loss = new Loss(how, confirmed);
      losses.remove(rank);
      losses.put(rank, loss);
      troubled = true;
      for (CoreTeam team : all()) {
        tell(team, rank, loss);
      }
    }
  }

  private void tell(CoreTeam team, int worldRank, Loss loss) {
    Members members = team.members;
    int rank = worldRank < 0 ? storeHolderIn(members) : members.teamRank(worldRank);
    String message;
    if (members.size() == 1 || (worldRank >= 0 && rank < 0)) {
      return;
    } else if (worldRank >= 0 && loss.confirmed()) {
      message = members.describe(rank) + " " + loss.how() + "; see that rank's output";
    } else if (worldRank >= 0) {
      String witness = members.describe(members.rank());
      message = members.describe(rank) + " " + loss.how() + "; as seen by " + witness;
    } else if (storeHolder < 0) {
      message = "the launcher, which holds the job's store, was lost: " + loss.how();
    } else {
      String holder =
          rank < 0 ? "world " + context.job.describe(storeHolder) : members.describe(rank);
      message = holder + ", which holds the job's store, was lost: " + loss.how();
    }
    long fromCall = loss.confirmed() ? team.history.started() + 1 : Long.MAX_VALUE;
    team.health.doom(Cause.peer(rank, message).from(fromCall), loss.confirmed());
  }

  /** Returns a team's rank of the store's holder, or -1 if that is no member. */
  int storeHolderIn(Members members) {
    return storeHolder < 0 ? -1 : members.teamRank(storeHolder);
  }

  void markTroubled() {
    troubled = true;
  }

  /** Returns whether a team has failed or a rank was lost. Any thread may call this. */
  boolean isTroubled() {
    return troubled;
  }
}
