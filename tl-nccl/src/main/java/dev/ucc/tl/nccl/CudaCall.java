package dev.ucc.tl.nccl;

import dev.ucc.DeviceStream;
import dev.ucc.spi.DeviceCall;
import dev.ucc.tl.nccl.driver.Captures;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call's hold on its device. Its one event stands for whatever the call waits for next: the
 * user's earlier work, and then its copies or its {@link Launch}.
 */
final class CudaCall implements DeviceCall {
  private static final long CLOSE_NANOS = 5_000_000_000L;

  private enum State {
    FENCED,
    IDLE,
    COPIED,
    COPIES_RECORDED,
    CLOSED
  }

  private final CudaDevice device;
  private final long event;
  private final boolean hasData;
  private State state = State.FENCED;
  private @Nullable MemorySegment staging;
  private LaunchOrder.@Nullable Turn turn;

  CudaCall(CudaDevice device, long stream, boolean hasData) throws DriverException {
    this.device = device;
    this.hasData = hasData;
    event = device.fence(stream);
  }

  CudaDevice device() {
    return device;
  }

  long event() {
    return event;
  }

  /** Returns whether either buffer has any bytes. If not, the device is only a guess. */
  boolean hasData() {
    return hasData;
  }

  /** Keeps a place in the device's order, until {@link #endTurn}. */
  void holdTurn(LaunchOrder.Turn reserved) {
    turn = reserved;
  }

  /** Returns whether NCCL may be given work for this call. */
  boolean hasTurn() {
    return turn == null || turn.hasCome();
  }

  void endTurn() {
    if (turn != null) {
      turn.end();
    }
  }

  /** Puts a stream's later work after what the event stands for. */
  void makeWait(DeviceStream stream) throws DriverException {
    try (Driver.Scope _ = device.enter()) {
      Captures.refuse(stream.handle());
      Driver.makeWait(stream.handle(), event);
    }
  }

  @Override
  public boolean isIdle() throws DriverException {
    if (state == State.COPIED) {
      try (Driver.Scope _ = device.enter()) {
        Driver.record(event, device.copyStream());
      }
      state = State.COPIES_RECORDED;
    }
    if (state != State.IDLE && Driver.hasHappened(event)) {
      state = State.IDLE;
    }
    return state == State.IDLE;
  }

  @Override
  public MemorySegment staging(long bytes) throws IOException {
    MemorySegment block = staging;
    if (block == null || block.byteSize() < bytes) {
      giveBackStaging();
      block = device.takePinned(bytes);
      staging = block;
    }
    return block;
  }

  @Override
  public void copyToHost(long address, long offset, long bytes) throws DriverException {
    if (bytes > 0) {
      long to = stagedAt(offset, bytes);
      try (Driver.Scope _ = device.enter()) {
        Driver.copyToHost(to, address, bytes, device.copyStream());
        state = State.COPIED;
      }
    }
  }

  @Override
  public void copyToDevice(long offset, long address, long bytes) throws DriverException {
    if (bytes > 0) {
      long from = stagedAt(offset, bytes);
      try (Driver.Scope _ = device.enter()) {
        Driver.copyToDevice(address, from, bytes, device.copyStream());
        state = State.COPIED;
      }
    }
  }

  private long stagedAt(long offset, long bytes) {
    MemorySegment block = Objects.requireNonNull(staging, "a copy needs staging memory");
    return block.address() + Objects.checkFromIndexSize(offset, bytes, block.byteSize());
  }

  @Override
  public void close() {
    if (state == State.CLOSED) {
      return;
    }
    endTurn();
    // Memory that a copy may still use is left out of the pool, to be freed with the device.
    if ((state != State.COPIED && state != State.COPIES_RECORDED) || awaitCopies()) {
      giveBackStaging();
    }
    device.giveBack(event);
    state = State.CLOSED;
  }

  private boolean awaitCopies() {
    Backoff backoff = new Backoff();
    try {
      while (!isIdle()) {
        if (backoff.waitedNanos() > CLOSE_NANOS) {
          Warnings.warn("a failed call's copies on device " + device.ordinal() + " have not ended");
          return false;
        }
        backoff.pause();
      }
      return true;
    } catch (DriverException e) {
      return false; // The call has failed already, most likely with this.
    }
  }

  private void giveBackStaging() {
    if (staging != null) {
      device.giveBack(staging);
      staging = null;
    }
  }
}
