package dev.ucc.core;

import dev.ucc.CollectiveKind;
import dev.ucc.Context;
import dev.ucc.Statistics;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.algorithm.ScratchPool;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.core.call.Checks;
import dev.ucc.core.link.Carrier;
import dev.ucc.core.link.Network;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.selection.Catalog;
import dev.ucc.reduce.Reducers;
import dev.ucc.spi.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Holds one rank's parts together. Its public methods take the progress lock themselves. */
final class CoreContext implements Context {
  /** How long closing waits without seeing progress. */
  static final long LINGER_NANOS = 2_000_000_000L;

  final Catalog catalog;
  final Job job;
  final Coordinator coordinator;
  final List<Carrier> carriers = new ArrayList<>();
  final Rounds rounds = new Rounds(this, carriers);
  final Teams teams;
  final Network network;
  final Engine engine;
  final Devices devices;
  final Reducers reducers = new Reducers();
  final ScratchPool scratch = new ScratchPool();
  final Log log = new Log();
  final Map<String, Counts.Tally> tallies = new HashMap<>();

  private final Rendezvous rendezvous;
  private final ReentrantLock closing = new ReentrantLock();
  private @Nullable CoreTeam world;
  private boolean closed;

  CoreContext(Catalog catalog, Job job, Rendezvous rendezvous, Coordinator coordinator) {
    this.catalog = catalog;
    this.job = job;
    this.rendezvous = rendezvous;
    this.coordinator = coordinator;
    devices = new Devices(catalog);
    teams = new Teams(this, rendezvous.holder());
    network = new Network(carriers, new Neighbours(this), job.size());
    engine = new Engine(rounds, job.cores(), "ucc-progress-".concat(Integer.toString(job.rank())));
  }

  /** Creates the transports' contexts and the world, or closes this context and throws. */
  void open() {
    boolean opened = false;
    try {
      for (Transport transport : catalog.enabled()) {
        if (!job.card(job.rank()).unavailable().containsKey(transport.name())) {
          var environment =
              new CarrierEnvironment(this, transport.name(), rendezvous.loopbackOnly());
          carriers.add(new Carrier(transport, transport.createContext(environment)));
        }
      }
      engine.start();
      coordinator.listen(engine::signal);
      engine.enter();
      try {
        world = CoreTeam.create(this, Members.world(job), null);
      } finally {
        engine.exit();
      }
      opened = true;
    } finally {
      if (!opened) {
        teams.markTroubled();
        close(Thread.currentThread().isInterrupted());
      }
    }
  }

  /** Throws if the context is closing, so that no team is made that nobody would close. */
  void checkOpen() {
    if (closed) {
      throw new UccException("team creation: the context was closed");
    }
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
    engine.enter();
    try {
      Map<String, Long> calls = new TreeMap<>();
      tallies.forEach((name, tally) -> calls.put(name, tally.calls));
      calls.values().removeIf(count -> count == 0);
      return new Counts(
          network.connections(),
          network.bytesSent(false),
          network.bytesReceived(),
          network.bytesSent(true),
          Collections.unmodifiableMap(calls),
          Duration.ofNanos(engine.waitedNanos()));
    } finally {
      engine.exit();
    }
  }

  @Override
  public List<String> algorithms(String transport, CollectiveKind kind) {
    return catalog.algorithms(transport, Checks.given("algorithms", kind, "collective"));
  }

  /** Aborts every team. */
  void abortAll(String reason) {
    engine.enter();
    try {
      for (CoreTeam team : teams.all()) {
        team.health.abort(reason);
      }
    } finally {
      engine.exit();
    }
  }

  @Override
  public void close() {
    close(false);
  }

  /** Takes whether to stop a store that this rank holds without waiting for the others to leave. */
  private void close(boolean hurried) {
    // With the flag set, waits would spin, and a transport's channels would close themselves.
    boolean interrupted = Thread.interrupted();
    closing.lock();
    try {
      if (leave()) {
        engine.stop();
        coordinator.close();
        if (hurried) {
          rendezvous.drop();
        } else {
          rendezvous.release(teams::isTroubled);
        }
      }
    } finally {
      closing.unlock();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Closes the teams, links and transports, and returns false if that had been done. */
  private boolean leave() {
    engine.enter();
    try {
      if (closed) {
        return false;
      }
      closed = true;
      for (CoreTeam team : teams.all()) {
        team.closing.run();
      }
      network.leave();
      engine.await(network::hasLeft, teams.isTroubled() ? LINGER_NANOS / 4 : LINGER_NANOS);
      rounds.stop();
      network.close();
      for (Carrier carrier : carriers) {
        try {
          carrier.context().close();
        } catch (RuntimeException e) {
          Log.warn(carrier.name() + " failed to close: " + e);
        }
      }
      devices.close();
      return true;
    } finally {
      engine.exit();
    }
  }
}
