package dev.ucc.core.context;

import dev.ucc.bootstrap.Message;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.failure.FailureNews;
import dev.ucc.core.job.Devices;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.LoadedTransport;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.progress.RoundWork;
import dev.ucc.jit.NotInlined;
import java.util.List;

/** A context's part of a round: the store's news, the transports and the links. */
final class ContextWork implements RoundWork {
  private final JobStore store;
  private final FailureNews news;
  private final List<LoadedTransport> transports;
  private final LinkTable network;
  private final Devices devices;

  /** The transport that is being called, so that a failure can name it. */
  private int calling = -1;

  ContextWork(
      JobStore store,
      FailureNews news,
      List<LoadedTransport> transports,
      LinkTable network,
      Devices devices) {
    this.store = store;
    this.news = news;
    this.transports = transports;
    this.network = network;
    this.devices = devices;
  }

  /** Of the news only a link's counts as work; an inquiry must not restart the spinning. */
  @Override
  @NotInlined
  public int takeNews() {
    int work = 0;
    for (Message message; (message = store.poll()) != null; ) {
      if (message instanceof Message.Tell tell) {
        network.told(tell.rank(), tell.note());
        work++;
      } else if (message instanceof Message.Died died) {
        network.forget(died.rank(), "it " + died.how());
        news.lost(died.rank(), died.how(), true);
      } else {
        news.handle(message);
      }
    }
    for (Message.Died died; (died = store.pollSuspected()) != null; ) {
      news.lost(died.rank(), died.how(), false);
    }
    return work;
  }

  @Override
  @NotInlined
  public int pollTransports() {
    int work = 0;
    for (int i = 0; i != transports.size(); i++) {
      calling = i;
      work += transports.get(i).context().progress();
    }
    calling = -1;
    return work;
  }

  @Override
  public int pollLinks() {
    return network.poll();
  }

  @Override
  public boolean sleep(long aloneNanos, long sharedNanos) {
    int used = devices.areUsed() ? 1 : 0;
    for (int i = 0; i < transports.size(); i++) {
      used += transports.get(i).isUsed() ? 1 : 0;
    }
    boolean slept = false;
    for (int i = 0; i < transports.size() && !slept; i++) {
      calling = i;
      LoadedTransport transport = transports.get(i);
      slept = transport.isUsed() && transport.context().sleep(used == 1 ? aloneNanos : sharedNanos);
    }
    calling = -1;
    return slept;
  }

  @Override
  public void wakeup() {
    for (int i = 0; i < transports.size(); i++) {
      transports.get(i).context().wakeup();
    }
  }

  @Override
  public void failAll(Throwable cause) {
    String where = calling < 0 ? "moving data" : "its transport " + transports.get(calling).name();
    for (FailureDetector detector : news.detectors()) {
      detector.failHere("failed in " + where + ": " + cause, cause);
    }
  }
}
