package dev.ucc.tl.nccl;

import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** One rank's workers. A team's close does not wait for other ranks, so they end here at last. */
final class NcclContext implements TlContext {
  private static final long FINISH_NANOS = 2_000_000_000L;

  private final TlEnvironment environment;
  private final List<Worker> workers = new ArrayList<>();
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

  Worker startWorker(TlTeamEnvironment team, int device) {
    workers.removeIf(Worker::hasEnded);
    Worker worker = new Worker(environment, team, device);
    worker.start();
    workers.add(worker);
    lastDevice = OptionalInt.of(device);
    return worker;
  }

  @Override
  public void close() {
    long deadline = System.nanoTime() + FINISH_NANOS;
    for (Worker worker : workers) {
      if (!worker.awaitEnd(deadline)) {
        worker.abort();
      }
    }
    for (Worker worker : workers) {
      worker.abortAndWait();
    }
    workers.clear();
  }
}
