package dev.ucc.core;

import dev.ucc.bootstrap.Message;
import dev.ucc.core.link.Carrier;
import dev.ucc.core.link.Peers;

/** Gives the links what they need from a context. */
record Neighbours(CoreContext context) implements Peers {
  @Override
  public boolean joins(Carrier carrier, int peer) {
    return carrier.transport().offersLinks()
        && (carrier.transport().crossesHosts() || sharesHost(peer))
        && !context.job.card(peer).unavailable().containsKey(carrier.name());
  }

  @Override
  public boolean sharesHost(int peer) {
    return context.job.host(peer) == context.job.host(context.job.rank());
  }

  @Override
  public void tell(int peer, byte[] note) {
    context.coordinator.send(new Message.Tell(peer, note));
  }

  @Override
  public void lost(int peer, String how) {
    context.teams.lost(peer, how, false);
  }

  @Override
  public void fellBack(Carrier failed, Carrier used, int peer, String reason) {
    if (context.log.isNew(failed.name())) {
      context.coordinator.warnOnce(
          failed.name(),
          "%s cannot join rank %d to %s, so they use %s: %s"
              .formatted(
                  failed.name(),
                  context.job.rank(),
                  context.job.describe(peer),
                  used.name(),
                  reason));
    }
  }
}
