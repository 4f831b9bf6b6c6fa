package dev.ucc.managed;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import dev.ucc.Request;
import dev.ucc.UccException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One call, and the callbacks that have been recorded on it and on its futures. Thread-safe. */
final class CallbackChain {
  private final Step step;
  private final @Nullable Collective collective;
  private final Queue<Runnable> callbacks = new ConcurrentLinkedQueue<>();
  private final Queue<WaitedFuture<Void>> promises = new ConcurrentLinkedQueue<>();

  /** Held while callbacks run, so that a second waiter returns only after them. */
  private final ReentrantLock running = new ReentrantLock();

  /** Null once the call is over. */
  private volatile @Nullable Request request;

  private final AtomicInteger waiters = new AtomicInteger();
  private volatile boolean callFailed;
  private volatile boolean recorded;

  CallbackChain(Step step, @Nullable Request request, @Nullable Collective collective) {
    this.step = step;
    this.request = request;
    this.collective = collective;
  }

  /** Returns the chain of a call that has failed already, or was skipped. */
  static CallbackChain failed(Step step) {
    CallbackChain chain = new CallbackChain(step, null, null);
    chain.callFailed = true;
    return chain;
  }

  boolean hasCallFailed() {
    return callFailed;
  }

  /** Returns whether the current thread is in one of the callbacks. */
  boolean isRunningHere() {
    return running.isHeldByCurrentThread();
  }

  boolean isSettled() {
    return request == null && callbacks.isEmpty() && !running.isLocked();
  }

  void record(Runnable callback) {
    recorded = true;
    step.whileOpen("then", () -> callbacks.add(callback));
    if (!promises.isEmpty()) {
      step.runUnwaitedChains();
    }
  }

  /** Returns whether something depends on a future of this chain that nobody may ever wait on. */
  boolean needsWaiter() {
    return !callbacks.isEmpty()
        && waiters.get() == 0
        && promises.stream().anyMatch(WaitedFuture::needsWaiter);
  }

  /** Waits for the call and runs the callbacks. */
  void await() {
    waiters.incrementAndGet();
    try {
      awaitCall(null);
      running.lock();
      runAndUnlock();
    } finally {
      waiters.decrementAndGet();
    }
  }

  /** As {@link #await()}, but returns false if the call, or another waiter, takes too long. */
  boolean await(Duration limit) {
    long startNanos = System.nanoTime();
    if (!awaitCall(limit)) {
      return false;
    }
    long limitNanos = Math.max(0, TimeUnit.NANOSECONDS.convert(limit));
    try {
      if (!running.tryLock()
          && !running.tryLock(
              limitNanos - (System.nanoTime() - startNanos), TimeUnit.NANOSECONDS)) {
        return false;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    runAndUnlock();
    return true;
  }

  private boolean awaitCall(@Nullable Duration limit) {
    Request call = request;
    if (call == null) {
      return true;
    }
    try {
      if (limit == null) {
        call.await();
      } else if (!call.await(limit)) {
        return false;
      }
    } catch (CancellationException e) {
      callFailed = true; // Its owner has withdrawn a receive, which does the step no harm.
    } catch (RuntimeException e) {
      callFailed = true;
      step.fail(e);
    }
    request = null;
    return true;
  }

  /** Runs the callbacks behind the call on its own stream, and has a stream wait for them all. */
  void makeWait(DeviceStream stream) {
    Buffer result = collective == null ? null : collective.destination();
    if (collective == null || result == null || result.memoryType().equals(MemoryType.HOST)) {
      await();
      return;
    }
    DeviceStream given = collective.stream();
    DeviceStream posting = given != null ? given : DeviceStream.of(result.memoryType(), 0);
    boolean crosses = recorded && posting.handle() != stream.handle();
    order(stream);
    if (crosses) {
      order(posting);
    }
    running.lock();
    runAndUnlock();
    if (crosses) {
      step.fence(collective, posting, stream);
    }
  }

  private void order(DeviceStream stream) {
    Request call = request;
    try {
      if (call != null) {
        call.makeWait(stream);
      }
    } catch (UccException e) {
      step.fail(e);
    }
  }

  private void runAndUnlock() {
    try {
      for (Runnable next; running.getHoldCount() == 1 && (next = callbacks.poll()) != null; ) {
        try {
          if (!callFailed && !step.hasFailed()) {
            next.run();
          }
        } catch (Throwable e) {
          step.fail(e);
        }
      }
    } finally {
      running.unlock();
    }
    keepPromises();
  }

  /** Returns the call, or null once it is over. */
  @Nullable Request request() {
    return request;
  }

  boolean cancel() {
    Request call = request;
    return call != null && call.cancel();
  }

  /** Completes a future once the chain is settled. Without callbacks, that needs no waiter. */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome is read from the request.
  void promise(WaitedFuture<Void> future) {
    promises.add(future);
    if (!callbacks.isEmpty()) {
      step.runUnwaitedChains();
    }
    Request call = request;
    if (call == null) {
      keepPromises();
    } else {
      call.toCompletableFuture()
          .whenComplete(
              (_, _) -> {
                awaitCall(null);
                keepPromises();
              });
    }
  }

  private void keepPromises() {
    for (CompletableFuture<Void> next; isSettled() && (next = promises.poll()) != null; ) {
      next.complete(null);
    }
  }
}
