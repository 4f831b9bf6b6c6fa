package dev.ucc.tl.ucx;

import dev.ucc.spi.MessageBuffer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Memory, and the one UCX request that may be using it. Calls from UcxLink hold the worker's lock.
 */
final class UcxBuffer implements MessageBuffer {
  private enum Kind {
    REGISTERED,
    WRAPPED,
    DEVICE,

    /** No memory: a receive that drops its message. */
    DISCARDING
  }

  private final UcxLink link;
  private final UcxWorker worker;
  private final Ucp ucp;
  private final Kind kind;

  /** Keeps the memory from the garbage collector. On a device it has only the address. */
  private final MemorySegment memory;

  private final long capacity;
  private long registration;
  private long request;
  private boolean receiving;
  private long tag;
  private int status = Ucp.OK;
  private long length;

  private UcxBuffer(UcxLink link, Kind kind, MemorySegment memory, long capacity) {
    this.link = link;
    this.kind = kind;
    this.memory = memory;
    this.capacity = capacity;
    worker = link.worker;
    ucp = worker.ucp;
  }

  static UcxBuffer registered(UcxLink link, MemorySegment memory, long registration) {
    var buffer = new UcxBuffer(link, Kind.REGISTERED, memory, memory.byteSize());
    buffer.registration = registration;
    return buffer;
  }

  static UcxBuffer wrapped(UcxLink link, MemorySegment memory) {
    if (!memory.isNative()) {
      throw new IllegalArgumentException("wrap: the memory is on the heap");
    }
    var buffer = new UcxBuffer(link, Kind.WRAPPED, memory, memory.byteSize());
    ArenaWatch.add(memory, buffer);
    return buffer;
  }

  static UcxBuffer onDevice(UcxLink link, long address, long bytes) {
    return new UcxBuffer(link, Kind.DEVICE, MemorySegment.ofAddress(address), bytes);
  }

  static UcxBuffer discarding(UcxLink link, long tag) {
    var buffer = new UcxBuffer(link, Kind.DISCARDING, MemorySegment.NULL, 0);
    buffer.post(true, tag, 0);
    return buffer;
  }

  @Override
  public void send(long tag, long bytes) throws IOException {
    Objects.checkFromIndexSize(0, bytes, capacity);
    synchronized (worker) {
      checkArena();
      link.check();
      post(false, tag, bytes);
    }
  }

  /** A broken link is left for {@link #poll} to report, since a message may have come before. */
  @Override
  public void receive(long tag) throws IOException {
    synchronized (worker) {
      checkArena();
      if (!link.hasEndpoint() || link.isClosed()) {
        link.check();
      }
      post(true, tag, capacity);
    }
  }

  private void post(boolean inward, long newTag, long bytes) {
    int memoryType = kind == Kind.DEVICE ? Ucp.CUDA_MEMORY : Ucp.HOST_MEMORY;
    long parameters = Ucp.parameters(worker.scratch, memoryType, registration, inward);
    receiving = inward;
    tag = newTag;
    length = bytes;
    long started =
        inward
            ? link.receive(memory.address(), bytes, tag, parameters)
            : link.send(memory.address(), bytes, tag, parameters);
    request = Math.max(0, started);
    status = started > 0 ? Ucp.IN_PROGRESS : (int) started;
  }

  /**
   * An arena counts as closed before {@link ArenaWatch} hears of it, and that before it is freed.
   */
  private void checkArena() {
    if (kind == Kind.WRAPPED && !memory.scope().isAlive()) {
      throw new IllegalStateException("the buffer's arena was closed");
    }
  }

  @Override
  public long poll() throws IOException {
    synchronized (worker) {
      checkArena();
      if (isIdle() && status == Ucp.OK) {
        return length;
      }
      link.check();
      if (status != Ucp.IN_PROGRESS) {
        throw new IOException("UCX reports: " + ucp.describe(status));
      }
      return PENDING;
    }
  }

  /** Returns whether UCX is done with the memory. */
  boolean isIdle() {
    if (request != 0) {
      status = receiving ? ucp.receiveStatus(request, worker.scratch) : ucp.status(request);
      if (status != Ucp.IN_PROGRESS) {
        length = receiving ? Ucp.receivedBytes(worker.scratch) : length;
        ucp.free(request);
        request = 0;
      }
    }
    return request == 0;
  }

  boolean isSending() {
    return !receiving && !isIdle();
  }

  boolean isUsers() {
    return kind == Kind.WRAPPED || kind == Kind.DEVICE;
  }

  boolean isFinishedDiscard() {
    return kind == Kind.DISCARDING && isIdle();
  }

  long tag() {
    return tag;
  }

  /** Withdraws a receive that no message has matched, and returns whether it did. */
  boolean cancelReceive() {
    if (!receiving || isIdle()) {
      return false;
    }
    ucp.cancel(worker.handle(), request);
    return isIdle() && status == Ucp.CANCELED;
  }

  @Override
  public void close() {
    synchronized (worker) {
      if (!isIdle()) {
        link.giveUp(this);
      }
      link.remove(this);
      release();
    }
  }

  /** Forgets the request, since the worker is about to be destroyed. */
  void abandonRequest() {
    if (!isIdle()) {
      ucp.free(request);
      request = 0;
      status = Ucp.CANCELED;
    }
  }

  void release() {
    if (registration != 0) {
      ucp.unmap(worker.context, registration);
      registration = 0;
    }
    if (kind == Kind.WRAPPED) {
      ArenaWatch.remove(memory, this);
    }
  }
}
