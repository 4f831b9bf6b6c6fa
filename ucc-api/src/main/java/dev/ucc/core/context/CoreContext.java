package dev.ucc.core.context;

import dev.ucc.CollectiveKind;
import dev.ucc.Context;
import dev.ucc.Statistics;
import dev.ucc.Team;
import dev.ucc.algorithm.schedule.ScratchPool;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.bootstrap.StoreServer;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.core.collective.BusyTeams;
import dev.ucc.core.collective.CallCounts;
import dev.ucc.core.failure.FailureNews;
import dev.ucc.core.job.Checks;
import dev.ucc.core.job.Devices;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.LoadedTransport;
import dev.ucc.core.job.Log;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.message.Mailboxes;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.selection.Catalog;
import dev.ucc.core.team.ContextParts;
import dev.ucc.core.team.Teams;
import dev.ucc.monitor.Inspectable;
import dev.ucc.monitor.RankState;
import dev.ucc.reduce.Reducers;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Puts one rank's parts together. Its public methods take the progress lock themselves. */
final class CoreContext implements Context, Inspectable {
  private final Catalog catalog;
  private final JobInfo job;
  private final Rendezvous rendezvous;
  private final JobStore store;
  private final Engine engine;
  private final List<LoadedTransport> transports = new ArrayList<>();
  private final FailureNews news;
  private final LinkTable network;
  private final Devices devices;
  private final CallCounts counts = new CallCounts();
  private final Teams teams;
  private final ReentrantLock closing = new ReentrantLock();
  private final Inspection inspection;
  private @Nullable Tracing tracing;
  private @Nullable Team world;
  private @Nullable ExitCheck exitCheck;
  private boolean closed;

  CoreContext(Catalog catalog, JobInfo job, Rendezvous rendezvous, JobStore store) {
    this.catalog = catalog;
    this.job = job;
    this.rendezvous = rendezvous;
    this.store = store;
    engine = new Engine(job.cores(), job.rank());
    news = new FailureNews(store);
    devices = new Devices(catalog);
    Mailboxes mailboxes = new Mailboxes(job.size());
    network =
        new LinkTable(
            transports, new JobPeers(job, catalog.reach(), store, news), mailboxes, engine);
    teams =
        new Teams(
            new ContextParts(
                this,
                catalog,
                job,
                store,
                engine,
                transports,
                network,
                mailboxes,
                news,
                devices,
                new Reducers(),
                new ScratchPool(),
                counts,
                new BusyTeams()));
    inspection = new Inspection(job, engine, network, teams, news, counts);
  }

  /** Creates the transports' contexts and the world, or closes this context and throws. */
  void open() {
    boolean opened = false;
    try {
      ListenPolicy listenPolicy = catalog.listenPolicy();
      for (Transport transport : catalog.enabled()) {
        if (!job.info(job.rank()).unavailable().containsKey(transport.name())) {
          var environment =
              new TransportEnvironment(
                  job,
                  catalog.configuration(),
                  store,
                  engine,
                  transport.name(),
                  rendezvous.loopbackOnly(),
                  listenPolicy);
          transports.add(new LoadedTransport(transport, transport.createContext(environment)));
        }
      }
      observe();
      engine.start(new ContextWork(store, news, transports, network, devices));
      store.listen(inspection, engine::signal, engine::fail);
      engine.enter();
      try {
        world = teams.createWorld();
      } finally {
        engine.exit();
      }
      opened = true;
    } finally {
      if (!opened) {
        store.markTroubled();
        var _ = close(Thread.currentThread().isInterrupted());
      }
    }
  }

  /** Starts the recording that the settings ask for, and lets {@code ucc status} find the job. */
  private void observe() {
    Configuration settings = catalog.configuration();
    StoreServer held = rendezvous.heldStore();
    if (Tracing.isWanted(settings)) {
      tracing = new Tracing(settings, job, store.client(), held, inspection::waits);
      engine.record(tracing.recorder);
    }
    if (held != null && settings.get(CoreSettings.STATUS)) {
      held.advertise(
          System.getProperty("sun.java.command", "java").split(" ", 2)[0],
          "",
          catalog.listenPolicy());
    }
  }

  @Override
  public RankState inspect(boolean withStacks) {
    return inspection.inspect(withStacks);
  }

  @Override
  public Team world() {
    return Objects.requireNonNull(world);
  }

  @Override
  public int localRank() {
    return job.neighboursBelow(job.rank());
  }

  @Override
  public int localSize() {
    return job.neighboursBelow(job.size());
  }

  @Override
  public Statistics statistics() {
    return inspection.statistics();
  }

  @Override
  public List<String> algorithms(String transport, CollectiveKind kind) {
    return catalog.algorithms(transport, Checks.given("algorithms", kind, "collective"));
  }

  /** Aborts every team. */
  void abortAll(String reason) {
    engine.enter();
    try {
      news.detectors().forEach(detector -> detector.abort(reason));
    } finally {
      engine.exit();
    }
  }

  /** Says that this JVM is the rank, so its last calls are compared even if it never closes. */
  void ownProcess() {
    inspection.coverProcess();
    if (job.size() > 1) {
      exitCheck = new ExitCheck(job, store);
      exitCheck.install();
    }
  }

  @Override
  public void close() {
    RuntimeException failure = close(false);
    if (failure != null) {
      throw failure;
    }
  }

  /**
   * Closes all, and returns the first thing that went wrong.
   *
   * @param hurried whether to stop a store that this rank holds without waiting for the others
   */
  private @Nullable RuntimeException close(boolean hurried) {
    ContextCloser departure = new ContextCloser(job, store, teams);
    closing.lock();
    try {
      if (closed) {
        return null;
      }
      closed = true;
      closeTeamsAndLinks(departure);
      engine.stopBackground();
      if (tracing != null) {
        tracing.stop();
      }
      departure.awaitComparison();
      if (exitCheck != null) {
        exitCheck.remove();
      }
      if (hurried) {
        rendezvous.drop();
      } else {
        rendezvous.release(store::isTroubled);
      }
      if (tracing != null) {
        tracing.finish();
      }
    } finally {
      closing.unlock();
      departure.restoreInterrupt();
    }
    engine.completeLastFutures(); // A dependant may itself close this context.
    return departure.failure();
  }

  private void closeTeamsAndLinks(ContextCloser departure) {
    engine.enter();
    try {
      departure.closeTeams();
      departure.awaitDelivery(network, engine);
      engine.stopRounds();
      network.close();
      for (LoadedTransport transport : transports) {
        Log.ifThrows(transport.name() + " failed to close", transport.context()::close);
      }
      devices.close();
    } finally {
      engine.exit();
    }
  }
}
