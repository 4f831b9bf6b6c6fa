package dev.ucc.core;

import dev.ucc.Collective;
import dev.ucc.core.call.Purpose;
import dev.ucc.core.link.Carrier;
import java.util.ArrayList;
import java.util.List;

/** Initialises and connects, at a team's creation, the transports whose lazy init is off. */
final class EagerInit {
  private EagerInit() {}

  static void run(CoreTeam team) {
    List<Carrier> eager = new ArrayList<>();
    for (Carrier carrier : team.context.carriers) {
      if (!team.runners.isLazy(carrier)) {
        eager.add(carrier);
      }
    }
    if (team.size() > 1 && team.runners.hasEager()) {
      team.runLocked(Collective.barrier(), Purpose.CREATE, () -> step(team, eager));
    }
  }

  private static boolean step(CoreTeam team, List<Carrier> eager) {
    boolean done = true;
    for (Lane lane : team.runners.lanes()) {
      done &= !eager.contains(lane.carrier()) || team.runners.settle(lane, null);
    }
    Neighbours neighbours = new Neighbours(team.context);
    for (Carrier carrier : eager) {
      for (int rank = 0; rank < team.size(); rank++) {
        int peer = team.members.worldRank(rank);
        if (rank != team.rank() && neighbours.joins(carrier, peer)) {
          done &= team.context.network.route(peer, carrier) != null;
        }
      }
    }
    return done;
  }
}
