package dev.ucc.tl.nccl;

import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** One rank's workers. A team's close does not wait for other ranks, so they end here at last. */
final class NcclContext implements TlContext {
  private static final long FINISH_NANOS = 2_000_000_000L;

  private final TlEnvironment environment;
  private final List<Worker> workers = new ArrayList<>();
  private final Map<Integer, LaunchOrder> orders = new HashMap<>();
  private OptionalInt lastDevice = OptionalInt.empty();

  NcclContext(TlEnvironment environment) {
    this.environment = environment;
  }

  @Override
  public TlTeam createTeam(TlTeamEnvironment environment) {
    NcclTeam team = new NcclTeam(this, environment);
    if (!environment.isLazy()) {
      team.takeCurrentDevice();
    }
    return team;
  }

  Duration initTimeout() {
    return environment.settings().get(NcclTransport.INIT_TIMEOUT);
  }

  /** Returns the device of the newest communicator. */
  OptionalInt lastDevice() {
    return lastDevice;
  }

  LaunchOrder.Turn reserveTurn(NcclTeam team, int device) {
    return orders.computeIfAbsent(device, LaunchOrder::new).reserve(team);
  }

  void endTurns(NcclTeam team) {
    orders.values().forEach(order -> order.endAll(team));
  }

  Worker startWorker(TlTeamEnvironment team, int device) {
    workers.removeIf(Worker::hasEnded);
    Worker worker = new Worker(environment, team, device);
    worker.start();
    workers.add(worker);
    lastDevice = OptionalInt.of(device);
    return worker;
  }

  /**
   * Gives NCCL a moment to send what it still holds. A worker that is destroying its communicator
   * by then waits only for other ranks to close, cannot be aborted, and is left to end by itself.
   */
  @Override
  public void close() {
    long finishNanos = System.nanoTime() + FINISH_NANOS;
    workers.removeIf(worker -> worker.awaitEnd(finishNanos));
    workers.forEach(Worker::abort);
    long abortNanos = System.nanoTime() + Worker.ABORT_WAIT.toNanos();
    workers.forEach(worker -> worker.abortAndWait(abortNanos));
    workers.clear();
  }
}
