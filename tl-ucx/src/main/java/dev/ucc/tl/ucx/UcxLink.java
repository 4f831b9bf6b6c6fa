package dev.ucc.tl.ucx;

import dev.ucc.MemoryType;
import dev.ucc.spi.MessageBuffer;
import dev.ucc.spi.MessageLink;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The messages to and from one peer: a UCX endpoint, and the buffers that use it. UCX matches tags
 * for a whole worker, so a tag's upper bits hold the sender's rank.
 */
final class UcxLink implements MessageLink {
  /**
   * How long a message that is given up may take to end, before the endpoint is closed under it.
   */
  private static final long GIVE_UP_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static final int RANK_SHIFT = Long.bitCount(MAX_TAG);

  /** The links that have an endpoint, by the number that UCX passes to {@link #onError}. */
  private static final Map<Long, UcxLink> CONNECTED = new ConcurrentHashMap<>();

  private static final AtomicLong LAST_ID = new AtomicLong();
  private static final long ON_ERROR = errorCallback();

  final UcxWorker worker;

  private final Ucp ucp;
  private final long id = LAST_ID.incrementAndGet();
  private final int rank;
  private final int peer;
  private final CompletableFuture<byte[]> peerAddress;
  private final List<UcxBuffer> buffers = new ArrayList<>();
  private long endpoint;

  /** The request of the flush that opens or closes the link, or of the endpoint's closing. */
  private long request;

  /** The status with which UCX has reported the endpoint broken. */
  private int error = Ucp.OK;

  private boolean opened;
  private boolean closed;
  private @Nullable String failure;

  UcxLink(UcxWorker worker, int rank, int peer, CompletableFuture<byte[]> peerAddress)
      throws IOException {
    this.worker = worker;
    this.ucp = worker.ucp;
    this.rank = rank;
    this.peer = peer;
    this.peerAddress = peerAddress;
    worker.add(this);
  }

  private static long errorCallback() {
    try {
      MethodType type = MethodType.methodType(void.class, long.class, long.class, long.class);
      return NativeCalls.callback(
          MethodHandles.lookup().findStatic(UcxLink.class, "onError", type));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("onError is missing", e);
    }
  }

  /** UCX calls this within progress. */
  @SuppressWarnings("unused")
  private static void onError(long id, long endpoint, long status) {
    UcxLink link = CONNECTED.get(id);
    if (link != null) {
      link.error = (byte) status;
    }
  }

  @Override
  public boolean open() throws IOException {
    synchronized (worker) {
      check();
      if (!opened && endpoint == 0 && peerAddress.isDone()) {
        endpoint = ucp.createEndpoint(worker.handle(), peerAddress.join(), ON_ERROR, id);
        CONNECTED.put(id, this);
        // UCX connects lazily, and a pair can take another transport only until the link is open.
        request = ucp.flush(endpoint);
      }
      if (!opened && endpoint != 0) {
        progress();
        int status = ucp.status(request);
        if (status < 0) {
          throw new IOException("cannot connect: " + ucp.describe(status));
        }
        opened = status == Ucp.OK;
      }
      return opened;
    }
  }

  /** Throws if the link has broken or is closed. */
  void check() throws IOException {
    if (error != Ucp.OK) {
      throw new IOException("UCX reports: " + ucp.describe(error));
    } else if (failure != null || closed) {
      throw new IOException(failure != null ? failure : "the link is closed");
    }
  }

  @Override
  public MessageBuffer register(MemorySegment memory) throws IOException {
    synchronized (worker) {
      check();
      return add(UcxBuffer.registered(this, memory, ucp.map(worker.context, memory)));
    }
  }

  /** UCX's own cache registers the memory, and learns when it is freed. */
  @Override
  public MessageBuffer wrap(MemorySegment memory) throws IOException {
    synchronized (worker) {
      check();
      return add(UcxBuffer.wrapped(this, memory));
    }
  }

  @Override
  public boolean moves(MemoryType deviceMemory) {
    return worker.movesCuda && deviceMemory.equals(MemoryType.CUDA);
  }

  @Override
  public MessageBuffer wrap(MemoryType deviceMemory, long address, long bytes) throws IOException {
    synchronized (worker) {
      check();
      return add(UcxBuffer.onDevice(this, address, bytes));
    }
  }

  private UcxBuffer add(UcxBuffer buffer) {
    buffers.add(buffer);
    return buffer;
  }

  long send(long address, long bytes, long tag, long parameters) {
    return ucp.send(endpoint, address, bytes, (long) rank << RANK_SHIFT | tag, parameters);
  }

  long receive(long address, long bytes, long tag, long parameters) {
    long fromPeer = (long) peer << RANK_SHIFT | tag;
    return ucp.receive(worker.handle(), address, bytes, fromPeer, -1, parameters);
  }

  @Override
  public void progress() {
    var _ = worker.progress();
  }

  /**
   * Makes sure that UCX is done with a buffer. UCX cannot cancel a send, nor a receive that has
   * been matched, so those must run to their end, or lose their endpoint.
   */
  void giveUp(UcxBuffer buffer) {
    if (buffer.cancelReceive() && endpoint != 0 && !closed) {
      // The peer may still send, and could not end that without a receive.
      buffers.removeIf(UcxBuffer::isFinishedDiscard);
      add(UcxBuffer.discarding(this, buffer.tag()));
    }
    if (endpoint != 0) {
      var _ = worker.await(() -> buffer.isIdle() || error != Ucp.OK, GIVE_UP_NANOS);
    }
    if (!buffer.isIdle()) {
      disconnect("it stopped answering in the middle of a message that was given up");
      if (!worker.await(buffer::isIdle, GIVE_UP_NANOS)) {
        worker.destroy("UCX did not let go of a buffer, and had to be shut down");
      }
    }
  }

  void remove(UcxBuffer buffer) {
    buffers.remove(buffer);
  }

  @Override
  public void close() {
    synchronized (worker) {
      if (closed) {
        return;
      }
      closed = true;
      List<UcxBuffer> users = buffers.stream().filter(UcxBuffer::isUsers).toList();
      if (!opened || !users.stream().allMatch(UcxBuffer::isIdle)) {
        disconnect("the link is closed");
      }
      users.forEach(UcxBuffer::close);
      buffers.forEach(UcxBuffer::cancelReceive);
      if (endpoint != 0) {
        ucp.free(request);
        request = ucp.flush(endpoint);
      }
      worker.linkIsClosing();
    }
  }

  boolean isClosed() {
    return closed;
  }

  /** A receive of a dead peer's half-sent message never ends, and is left to the worker's end. */
  boolean isClosing() {
    return closed && (endpoint != 0 || isDisconnecting());
  }

  boolean hasEndpoint() {
    return endpoint != 0;
  }

  /** Takes a step if the link is closed, and returns whether nothing of it is left. */
  boolean finishClosing() {
    if (!closed) {
      return false;
    }
    boolean sent =
        ucp.status(request) != Ucp.IN_PROGRESS && buffers.stream().noneMatch(UcxBuffer::isSending);
    if (sent || error != Ucp.OK) {
      disconnect("the link is closed");
    }
    if (endpoint != 0 || isDisconnecting() || !buffers.stream().allMatch(UcxBuffer::isIdle)) {
      return false;
    }
    abandonRequests();
    releaseBuffers();
    return true;
  }

  /** Closes the endpoint without the peer's help. */
  void disconnect(String reason) {
    failure = failure == null ? reason : failure;
    buffers.forEach(UcxBuffer::cancelReceive);
    if (endpoint != 0) {
      ucp.free(request);
      request = ucp.closeEndpoint(endpoint);
      endpoint = 0;
      CONNECTED.remove(id);
    }
  }

  boolean isDisconnecting() {
    return ucp.status(request) == Ucp.IN_PROGRESS
        || buffers.stream().anyMatch(UcxBuffer::isSending);
  }

  /** Frees the requests, complete or not, which must come before the worker's end. */
  void abandonRequests() {
    ucp.free(request);
    request = 0;
    buffers.forEach(UcxBuffer::abandonRequest);
  }

  /** Frees the registrations, which must come after the end of their operations. */
  void releaseBuffers() {
    buffers.forEach(UcxBuffer::release);
    buffers.clear();
  }

  @Override
  public String toString() {
    return peerAddress.isDone() ? "UCX is connecting" : "the peer has not published its address";
  }
}
