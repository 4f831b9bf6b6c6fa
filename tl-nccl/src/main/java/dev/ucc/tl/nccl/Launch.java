package dev.ucc.tl.nccl;

import dev.ucc.DeviceStream;
import dev.ucc.spi.TlLaunch;
import dev.ucc.tl.nccl.driver.Driver;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One call on its way through the {@link Worker}. The call's event first stands for the user's
 * earlier work. Once NCCL's stream waits for that, it is recorded anew, behind the collective.
 */
final class Launch implements TlLaunch {
  private final Worker worker;
  private final CudaCall call;
  private final @Nullable Work work;
  private final long launchedNanos = System.nanoTime();
  private volatile boolean enqueued;
  private volatile boolean complete;

  /** Takes no work if this rank has no data in the call, which then ends with the user's work. */
  Launch(Worker worker, CudaCall call, @Nullable Work work) {
    this.worker = worker;
    this.call = call;
    this.work = work;
  }

  /** Returns whether other teams' earlier calls have been launched on its device. */
  boolean hasTurn() {
    return call.hasTurn();
  }

  /** Puts it on the communicator's stream, on the worker's thread. */
  void enqueue(Communicator communicator) throws IOException {
    if (work != null) {
      Driver.makeWait(communicator.stream(), call.event());
      work.enqueue(communicator);
      // After an abort that outlasted its wait, the event may be another call's.
      worker.checkWanted();
      Driver.record(call.event(), communicator.stream());
    }
    call.endTurn();
    enqueued = true;
  }

  /** Returns whether the device is past it, for better or worse, on the worker's thread. */
  boolean hasRun() throws IOException {
    return Driver.hasHappened(call.event());
  }

  long ageNanos() {
    return System.nanoTime() - launchedNanos;
  }

  void markComplete() {
    complete = true;
  }

  @Override
  public boolean isEnqueued() throws IOException {
    // No stream may be let past a call that will not complete.
    return isComplete() || (enqueued && !worker.hasFailed());
  }

  @Override
  public boolean isComplete() throws IOException {
    if (complete) {
      return true;
    }
    worker.checkHealth();
    return false;
  }

  @Override
  public void makeWait(DeviceStream stream) throws IOException {
    call.makeWait(stream);
  }

  @Override
  public void close() {
    if (!complete) {
      worker.abortAndWait(System.nanoTime() + Worker.ABORT_WAIT.toNanos());
    }
  }
}
