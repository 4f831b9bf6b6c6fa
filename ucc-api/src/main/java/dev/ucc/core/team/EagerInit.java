package dev.ucc.core.team;

import dev.ucc.core.collective.Prelude;
import dev.ucc.core.collective.TransportTeam;
import dev.ucc.core.collective.TransportTeams;
import dev.ucc.core.job.LoadedTransport;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.selection.Selector;
import dev.ucc.spi.Transport;
import java.util.List;

/** Initialises and connects, at a team's creation, the transports whose lazy init is off. */
record EagerInit(
    Members members,
    List<LoadedTransport> loaded,
    Selector selector,
    TransportTeams transports,
    LinkTable network)
    implements Prelude {
  /** Returns whether any enabled transport is not lazy, even one that this rank lacks. */
  static boolean isWanted(List<Transport> enabled, Selector selector) {
    for (Transport transport : enabled) {
      if (!selector.lazyInit(transport)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean step(long signature) {
    boolean done = true;
    for (TransportTeam transport : transports.all()) {
      done &= transport.isLazy() || transports.initialise(transport, null);
    }
    for (LoadedTransport transport : loaded) {
      for (int rank = 0;
          rank < members.size() && !selector.lazyInit(transport.transport());
          rank++) {
        done &= rank == members.rank() || network.connect(members.worldRank(rank), transport);
      }
    }
    return done;
  }
}
