package dev.ucc.tl.nccl;

import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlLaunch;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.TlTeamEnvironment;
import dev.ucc.tl.nccl.driver.Driver;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A team's communicator, made at its first call on a device.
 *
 * <p>The first exchange carries rank 0's unique id, so nobody enters NCCL's init unless all have
 * loaded it. Then they make the communicator, and probe it in the turn of the call that waits. They
 * keep exchanging whether they are through with each phase. One that fails thus ends the others'
 * init at once, where NCCL would leave them waiting for it.
 */
final class NcclTeam implements TlTeam {
  private static final long REPORT_NANOS = 200_000_000;
  private static final int UNKNOWN = -1;

  private enum Phase {
    LOADING("NCCL has not started"),
    MAKING("NCCL has not made its communicator"),
    PROBING("NCCL has not completed its first collective");

    final String lateness;

    Phase(String lateness) {
      this.lateness = lateness;
    }
  }

  private final NcclContext context;
  private final TlTeamEnvironment team;
  private int device = UNKNOWN;
  private @Nullable IOException noDevice;
  private @Nullable Worker worker;
  private @Nullable CompletableFuture<List<byte[]>> exchange;
  private Phase phase = Phase.LOADING;

  /** The place of an init that no call waits for. */
  private LaunchOrder.@Nullable Turn ownTurn;

  private boolean agreed;
  private long startedNanos;
  private long reportedNanos;

  NcclTeam(NcclContext context, TlTeamEnvironment team) {
    this.context = context;
    this.team = team;
  }

  /** Chooses the device without a buffer. Init may go on on another thread, so this cannot wait. */
  void takeCurrentDevice() {
    try {
      Driver.init();
      long current = Driver.currentContext();
      if (current != 0) {
        int owner = Driver.deviceOf(current);
        if (!Driver.retainIfPrimary(current, owner)) {
          throw notPrimary("the current context", owner);
        }
        Driver.releasePrimary(owner);
        device = owner;
      } else if (context.lastDevice().isPresent() || Driver.deviceCount() == 1) {
        device = context.lastDevice().orElse(0);
      }
      ownTurn = device == UNKNOWN ? null : context.reserveTurn(this, device);
    } catch (IOException e) {
      noDevice = e;
    } catch (LinkageError e) {
      noDevice = NcclTransport.withoutJcuda(e);
    }
  }

  @Override
  public boolean init() throws IOException {
    Worker started = worker == null ? start() : worker;
    started.checkHealth();
    long now = System.nanoTime();
    if (exchange != null) {
      if (!exchange.isDone()) {
        return false;
      }
      List<byte[]> values = exchange.join();
      exchange = null;
      reportedNanos = now;
      if (phase == Phase.LOADING) {
        started.make(values.getFirst());
        begin(Phase.MAKING, now);
      } else if (values.stream().allMatch(isThrough -> isThrough[0] != 0)) {
        if (phase == Phase.PROBING) {
          return true;
        }
        started.probe();
        begin(Phase.PROBING, now);
      }
    }
    report(started, now);
    return false;
  }

  private void begin(Phase next, long now) {
    phase = next;
    startedNanos = now;
  }

  private void report(Worker started, long now) throws IOException {
    byte[] id = started.ownId();
    boolean through =
        switch (phase) {
          case LOADING -> id != null;
          case MAKING -> started.isMade();
          case PROBING -> started.isReady();
        };
    if (!through) {
      checkDeadline(now); // The wait for another team's call does not count against NCCL.
    }
    if (phase == Phase.LOADING) {
      exchange = id == null ? null : team.exchange(id);
    } else if (through && hasTurn()) {
      exchange = team.exchange(new byte[] {1});
    } else if (now - reportedNanos >= REPORT_NANOS) {
      exchange = team.exchange(new byte[] {0});
    }
  }

  private boolean hasTurn() {
    return team.device().orElse(null) instanceof CudaCall call
        ? call.hasTurn()
        : ownTurn == null || ownTurn.hasCome();
  }

  private Worker start() throws IOException {
    if (team.device().orElse(null) instanceof CudaCall call) {
      if (!call.device().isPrimary()) {
        throw notPrimary("the buffer's context", call.device().ordinal());
      }
      device = call.device().ordinal();
    } else if (noDevice != null) {
      throw noDevice;
    } else if (device == UNKNOWN) {
      throw new IOException(
          "with UCC_TL_NCCL_LAZY_INIT=no, make a CUDA context current before the team is created,"
              + " or show each rank one device with CUDA_VISIBLE_DEVICES");
    }
    startedNanos = System.nanoTime();
    Worker started = context.startWorker(team, device);
    worker = started;
    return started;
  }

  /** NCCL calls {@code cudaSetDevice}, which makes the primary context current in any case. */
  private static IOException notPrimary(String what, int device) {
    return new IOException(
        "%s is not the primary context of device %d, which NCCL needs; use cuDevicePrimaryCtxRetain"
            .formatted(what, device));
  }

  private void checkDeadline(long now) throws IOException {
    Duration timeout = context.initTimeout();
    if (Duration.ofNanos(now - startedNanos).compareTo(timeout) > 0) {
      throw new IOException(
          "%s within %d ms; NCCL_DEBUG=INFO shows why, and %s sets the limit"
              .formatted(phase.lateness, timeout.toMillis(), NcclTransport.INIT_TIMEOUT));
    }
  }

  @Override
  public void initAgreed() {
    agreed = true;
    if (ownTurn != null) {
      ownTurn.end();
    }
  }

  @Override
  public void reserveLaunch(DeviceCall call) {
    if (call instanceof CudaCall held) {
      held.holdTurn(context.reserveTurn(this, held.device().ordinal()));
    }
  }

  @Override
  public TlLaunch launch(TlAlgorithm algorithm, TlCall call) throws IOException {
    if (!(call.device() instanceof CudaCall held)) {
      throw new IOException("another plugin serves CUDA memory, and nccl cannot use its fences");
    }
    Work work = null;
    if (held.hasData()) {
      if (held.device().ordinal() != device) {
        throw new IOException(
            "the buffers are on device %d, but this team's NCCL communicator is on device %d; use a team for each device"
                .formatted(held.device().ordinal(), device));
      } else if (!held.device().isPrimary()) {
        throw notPrimary("the buffer's context", device);
      }
      work = ((NcclAlgorithm) algorithm).work(call, team.rank());
    }
    Worker serving = Objects.requireNonNull(worker);
    Launch launch = new Launch(serving, held, work);
    serving.submit(launch);
    return launch;
  }

  @Override
  public void close() {
    context.endTurns(this);
    if (worker != null && agreed) {
      worker.finish();
    } else if (worker != null) {
      worker.abort();
    }
  }
}
