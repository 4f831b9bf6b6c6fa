package dev.ucc.core.progress;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A request's future. A thread that waits for it moves the data itself. Thread-safe. */
final class RequestFuture extends CompletableFuture<Void> {
  private final Engine engine;
  private final Operation operation;

  /** Links the queue of {@link FutureCompleter}. */
  @Nullable RequestFuture next;

  RequestFuture(Engine engine, Operation operation) {
    this.engine = engine;
    this.operation = operation;
  }

  /** Takes the outcome of the operation, which has ended. Call without the progress lock. */
  void settle() {
    try {
      RuntimeException failure = operation.exception();
      if (failure == null) {
        complete(null);
      } else {
        completeExceptionally(failure);
      }
    } catch (OutOfMemoryError e) {
      engine.completeLater(this);
    }
  }

  @Override
  public Void join() {
    drive(Engine.FOREVER);
    return super.join();
  }

  @Override
  public Void get() throws InterruptedException, ExecutionException {
    drive(Engine.FOREVER);
    return super.get();
  }

  @Override
  public Void get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long limitNanos = Math.max(0, unit.toNanos(timeout));
    long startNanos = System.nanoTime();
    drive(limitNanos);
    return super.get(limitNanos - (System.nanoTime() - startNanos), TimeUnit.NANOSECONDS);
  }

  private void drive(long limitNanos) {
    if (isDone() || Thread.currentThread().isVirtual()) {
      return;
    }
    // A future's waiter has its own rules for interrupts, and may be released by a cancel.
    Thread waiter = Thread.currentThread();
    Goal ended = () -> operation.isReached() || isDone() || waiter.isInterrupted();
    boolean done;
    engine.enter();
    try {
      if (!engine.isDriven()) {
        engine.await(ended, limitNanos);
      }
      done = operation.isReached();
    } finally {
      engine.exit();
    }
    if (done) {
      settle();
    }
  }
}
