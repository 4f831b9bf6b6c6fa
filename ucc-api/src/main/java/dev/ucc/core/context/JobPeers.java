package dev.ucc.core.context;

import dev.ucc.bootstrap.Message;
import dev.ucc.core.failure.FailureNews;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.LoadedTransport;
import dev.ucc.core.message.PeerDirectory;
import dev.ucc.core.selection.Reach;

/** Gives the links what they need to know of the other ranks, and a way to reach them. */
record JobPeers(JobInfo job, Reach reach, JobStore store, FailureNews news)
    implements PeerDirectory {
  @Override
  public boolean joins(LoadedTransport loaded, int peer) {
    return loaded.transport().offersLinks()
        && reach.obstacle(loaded.transport(), !sharesHost(peer)).isEmpty()
        && !job.info(peer).unavailable().containsKey(loaded.name());
  }

  @Override
  public boolean sharesHost(int peer) {
    return job.host(peer) == job.host(job.rank());
  }

  @Override
  public void tell(int peer, byte[] note) {
    store.send(new Message.Tell(peer, note));
  }

  @Override
  public void lost(int peer, String how) {
    news.lost(peer, how, false);
  }

  @Override
  public void fellBack(LoadedTransport failed, LoadedTransport used, int peer, String reason) {
    if (store.isFirstWarning(failed.name())) {
      store.warnOnce(
          failed.name(),
          "%s cannot join rank %d to %s, so they use %s: %s"
              .formatted(failed.name(), job.rank(), job.describe(peer), used.name(), reason));
    }
  }
}
