package dev.ucc.core.progress;

import dev.ucc.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One thread's wait for the first of several requests to end.
 *
 * <p>The thread drives the engine of the first request that has one, which serves all teams of that
 * context. Another context's background thread advances that one's requests, and a request of
 * another class tells of its end through its future. Call without any progress lock.
 */
public final class AwaitAny implements Goal {
  /** How soon to ask a request again whose future was cancelled, and so tells nothing. */
  private static final long UNTOLD_NANOS = 1_000_000;

  private final Thread waiter = Thread.currentThread();
  private final List<RequestHandle> handles = new ArrayList<>();
  private final List<CompletableFuture<?>> futures = new ArrayList<>();
  private final @Nullable Engine driven;
  private final List<Listener> listeners = new ArrayList<>();
  private volatile boolean finished;

  @SuppressWarnings("ReferenceEquality") // A request that wraps no other returns itself.
  private AwaitAny(Request[] requests) {
    for (Request request : requests) {
      Request inner = request;
      for (Request next; (next = inner.delegate()) != inner; ) {
        inner = next;
      }
      if (inner instanceof RequestHandle handle) {
        handles.add(handle);
      } else {
        futures.add(inner.toCompletableFuture());
      }
    }
    driven = handles.isEmpty() ? null : handles.getFirst().engine;
  }

  /** Returns the lowest index of a request that has ended, once there is one. */
  public static int run(Request[] requests) {
    for (boolean again = false; ; again = true) {
      for (int i = 0; i < requests.length; i++) {
        if (hasEnded(requests[i])) {
          return i;
        }
      }
      if (Thread.currentThread().isInterrupted()) {
        try {
          requests[0].await();
        } catch (RuntimeException _) {
          // It throws again when it is asked.
        }
        return 0;
      }
      new AwaitAny(requests).await(again);
    }
  }

  private static boolean hasEnded(Request request) {
    if (request instanceof RequestHandle handle) {
      handle.engine.enter();
      try {
        return handle.operation == null || handle.operation.isReached();
      } finally {
        handle.engine.exit();
      }
    }
    try {
      return request.test();
    } catch (RuntimeException _) {
      return true;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The outcome is read from the request.
  private void await(boolean again) {
    boolean untold = again && futures.removeIf(CompletableFuture::isDone);
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    if (!futures.isEmpty()) {
      // Completing one of its own makes anyOf let go of the others, which may last much longer.
      futures.add(over);
      CompletableFuture.anyOf(futures.toArray(new CompletableFuture<?>[0]))
          .whenComplete((_, _) -> finish(null));
    }
    try {
      handles.forEach(this::listenTo);
      block(untold ? UNTOLD_NANOS : Engine.FOREVER);
    } finally {
      finished = true;
      over.complete(true);
      listeners.forEach(Listener::remove);
    }
  }

  private void block(long limitNanos) {
    if (driven != null) {
      driven.enter();
      try {
        driven.await(this, limitNanos);
      } finally {
        driven.exit();
      }
    } else if (!isReached()) {
      LockSupport.parkNanos(this, limitNanos);
    }
  }

  private void listenTo(RequestHandle handle) {
    handle.engine.enter();
    try {
      Operation operation = handle.operation;
      if (operation == null || operation.isReached()) {
        finished = true;
        return;
      }
      Listener listener = new Listener(operation);
      listeners.add(listener);
      operation.addWaiter();
      operation.addListener(listener);
      operation.prolonged();
    } finally {
      handle.engine.exit();
    }
  }

  /** Counts this wait among an operation's waiters, and hears of its end. */
  private final class Listener implements Runnable {
    private final Operation operation;

    Listener(Operation operation) {
      this.operation = operation;
    }

    @Override
    public void run() {
      finish(operation.engine);
    }

    void remove() {
      operation.engine.enter();
      try {
        operation.removeListener(this);
        operation.removeWaiter();
      } finally {
        operation.engine.exit();
      }
    }
  }

  /** Ends the wait. Any thread may call this, and names the engine whose lock it holds. */
  private void finish(@Nullable Engine held) {
    if (finished) {
      return;
    }
    finished = true;
    if (!waiter.equals(Thread.currentThread())) {
      LockSupport.unpark(waiter);
    }
    if (driven != null && !driven.equals(held)) {
      driven.signal();
    }
  }

  @Override
  public boolean isReached() {
    return finished || waiter.isInterrupted();
  }
}
