package dev.ucc.core;

import dev.ucc.bootstrap.Message;
import dev.ucc.core.link.Carrier;
import dev.ucc.core.progress.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One round of a context's progress: the store's news, transports, links, teams and deadlines. */
final class Rounds implements Work {
  private static final long WATCH_NANOS = 10_000_000;

  private final CoreContext context;
  private final List<Carrier> carriers;
  private final List<CoreTeam> busy = new ArrayList<>();
  private final Queue<Message.Died> reported = new ConcurrentLinkedQueue<>();
  private long watchedNanos = System.nanoTime();
  private boolean stopped;

  Rounds(CoreContext context, List<Carrier> carriers) {
    this.context = context;
    this.carriers = carriers;
  }

  /** Has the rounds step a team, until they find it idle. */
  void enlist(CoreTeam team) {
    if (!team.enlisted) {
      team.enlisted = true;
      busy.add(team);
    }
  }

  /** Takes a transport's word that a peer has failed. Any thread may call this. */
  void report(Message.Died died) {
    reported.add(died);
  }

  /** Leaves the transports alone from now on. */
  void stop() {
    stopped = true;
  }

  @Override
  public int round(boolean full) {
    if (stopped) {
      return 0;
    }
    int work = full ? takeNews() + driveCarriers() : 0;
    work += context.network.progress(full);
    for (int i = 0; i < busy.size(); i++) {
      work += busy.get(i).step();
    }
    if (full) {
      watch(System.nanoTime());
    }
    return work;
  }

  /** Of the store's news only a link's counts as work; an inquiry must not restart the spinning. */
  private int takeNews() {
    int work = 0;
    for (Message message; (message = context.coordinator.poll()) != null; ) {
      if (message instanceof Message.Tell tell) {
        context.network.told(tell.rank(), tell.note());
        work++;
      } else {
        context.teams.handle(message);
      }
    }
    for (Message.Died died; (died = reported.poll()) != null; ) {
      context.teams.lost(died.rank(), died.how(), false);
    }
    return work;
  }

  private int driveCarriers() {
    int work = 0;
    for (int i = 0; i < carriers.size(); i++) {
      try {
        work += carriers.get(i).context().progress();
      } catch (RuntimeException e) {
        for (CoreTeam team : context.teams.all()) {
          team.health.failHere("failed in its transport " + carriers.get(i).name() + ": " + e, e);
        }
      }
    }
    return work;
  }

  private void watch(long nowNanos) {
    if (nowNanos - watchedNanos < WATCH_NANOS) {
      return;
    }
    watchedNanos = nowNanos;
    for (int i = busy.size() - 1; i >= 0; i--) {
      CoreTeam team = busy.get(i);
      if (team.isBusy()) {
        team.watch.look(nowNanos);
      } else {
        team.enlisted = false;
        busy.remove(i);
      }
    }
  }

  @Override
  public boolean isPending() {
    for (int i = 0; i < busy.size(); i++) {
      if (busy.get(i).isBusy()) {
        return true;
      }
    }
    return !stopped && context.network.isBusy();
  }

  @Override
  public boolean sleep(long aloneNanos, long sharedNanos) {
    int used = context.devices.areUsed() ? 1 : 0;
    for (int i = 0; i < carriers.size(); i++) {
      used += carriers.get(i).isUsed() ? 1 : 0;
    }
    for (int i = 0; i < carriers.size() && !stopped; i++) {
      Carrier carrier = carriers.get(i);
      if (carrier.isUsed() && carrier.context().sleep(used == 1 ? aloneNanos : sharedNanos)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void wakeup() {
    for (int i = 0; i < carriers.size(); i++) {
      carriers.get(i).context().wakeup();
    }
  }
}
