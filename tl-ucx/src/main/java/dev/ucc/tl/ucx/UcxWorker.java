package dev.ucc.tl.ucx;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A UCX context with its one worker. Its monitor guards all calls on both. */
final class UcxWorker {
  /** How long closing waits for the links' last messages to leave. */
  private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long PAUSE_NANOS = 20_000;

  final Ucp ucp;
  final long context;
  final boolean movesCuda;

  /** Room for the parameters or the result of one call. */
  final MemorySegment scratch = Ucp.struct(Arena.ofAuto());

  /** UCX's worker, or 0 once it is destroyed. */
  private long handle;

  private final byte[] address;

  /** The links that are open, or whose closing is not complete. */
  private final List<UcxLink> links = new ArrayList<>();

  private boolean hasClosingLinks;

  UcxWorker(Ucp ucp, int ranks, int ranksOnHost) throws IOException {
    this.ucp = ucp;
    context = ucp.init(ranks, ranksOnHost);
    try {
      movesCuda = ucp.movesCuda(context);
      UcxVariables.setBeforeWorker(ucp.resources(context));
      handle = ucp.createWorker(context);
      address = ucp.address(handle);
    } catch (IOException e) {
      if (handle != 0) {
        ucp.destroyWorker(handle);
      }
      ucp.cleanUp(context);
      throw e;
    }
  }

  byte[] address() {
    return address;
  }

  long handle() {
    return handle;
  }

  synchronized void add(UcxLink link) throws IOException {
    if (handle == 0) {
      throw new IOException("UCX has been shut down");
    }
    links.add(link);
  }

  /** Has {@link #progress} see a link's closing through. */
  void linkIsClosing() {
    hasClosingLinks = true;
  }

  synchronized int progress() {
    boolean worked = handle != 0 && ucp.progress(handle);
    if (hasClosingLinks) {
      links.removeIf(UcxLink::finishClosing);
      hasClosingLinks = links.stream().anyMatch(UcxLink::isClosing);
    }
    return worked ? 1 : 0;
  }

  /** Drives UCX until a condition holds or the time is over, and returns whether it holds. */
  synchronized boolean await(BooleanSupplier condition, long limitNanos) {
    long startNanos = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - startNanos >= limitNanos) {
        return false;
      } else if (progress() == 0) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
    return true;
  }

  synchronized void close() {
    List.copyOf(links).forEach(UcxLink::close);
    var _ = await(() -> links.stream().noneMatch(UcxLink::hasEndpoint), LINGER_NANOS);
    destroy("the context was closed");
  }

  /** Ends all traffic at once. After this nothing can touch any buffer. */
  synchronized void destroy(String reason) {
    if (handle == 0) {
      return;
    }
    List.copyOf(links).forEach(link -> link.disconnect(reason));
    var _ = await(() -> links.stream().noneMatch(UcxLink::isDisconnecting), LINGER_NANOS);
    discardUnexpected();
    links.forEach(UcxLink::abandonRequests);
    ucp.destroyWorker(handle);
    handle = 0;
    links.forEach(UcxLink::releaseBuffers);
    links.clear();
    ucp.cleanUp(context);
  }

  /** A peer's last messages may have come after their link was closed, which UCX would log. */
  private void discardUnexpected() {
    do {
      while (ucp.hasUnexpected(handle, scratch)) {
        ucp.free(
            ucp.receive(handle, 0, 0, 0, 0, Ucp.parameters(scratch, Ucp.HOST_MEMORY, 0, true)));
      }
    } while (ucp.progress(handle));
  }
}
