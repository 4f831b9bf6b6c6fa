package dev.ucc.core.progress;

import dev.ucc.DeviceStream;
import dev.ucc.Pending;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A user's hold on a posted operation. Thread-safe.
 *
 * @param <T> the type of the result
 */
public final class Handle<T> implements Pending<T> {
  private final Engine engine;
  private final Operation operation;
  private final Supplier<T> result;
  private @Nullable CompletableFuture<Void> future;

  public Handle(Engine engine, Operation operation, Supplier<T> result) {
    this.engine = engine;
    this.operation = operation;
    this.result = result;
  }

  @Override
  public boolean test() {
    return reach(0);
  }

  @Override
  public void await() {
    reach(Engine.FOREVER);
  }

  @Override
  public boolean await(Duration limit) {
    if (limit == null) {
      throw new IllegalArgumentException("await: the limit is null");
    }
    return reach(Math.max(0, TimeUnit.NANOSECONDS.convert(limit)));
  }

  @Override
  public T get() {
    await();
    return result.get();
  }

  private boolean reach(long limitNanos) {
    CompletableFuture<Void> promised;
    engine.enter();
    try {
      operation.markPolled();
      if (limitNanos > 0) {
        operation.await(limitNanos);
      } else if (!operation.isReached()) {
        engine.round(true);
        operation.poke();
      }
      if (!operation.isReached()) {
        return false;
      }
      promised = future;
    } finally {
      engine.exit();
    }
    RuntimeException failure = operation.failure();
    if (promised != null) {
      Operation.settle(promised, failure);
    }
    if (failure != null) {
      throw failure;
    }
    return true;
  }

  Engine engine() {
    return engine;
  }

  Operation operation() {
    return operation;
  }

  @Override
  public void makeWait(DeviceStream stream) {
    if (stream == null) {
      throw new IllegalArgumentException("makeWait: the stream is null");
    }
    engine.enter();
    try {
      if (operation.makeWait(stream)) {
        return;
      }
    } finally {
      engine.exit();
    }
    await();
  }

  @Override
  public boolean cancel() {
    engine.enter();
    try {
      return operation.cancel();
    } finally {
      engine.exit();
    }
  }

  @Override
  public CompletableFuture<Void> toCompletableFuture() {
    CompletableFuture<Void> promised;
    boolean done;
    engine.enter();
    try {
      done = operation.isReached();
      if (future == null) {
        future = new Driving();
        operation.promise(future);
      }
      promised = future;
    } finally {
      engine.exit();
    }
    if (done) {
      Operation.settle(promised, operation.failure());
    }
    return promised;
  }

  /** A future whose waiter does the work, so that it can be joined on the background thread too. */
  private final class Driving extends CompletableFuture<Void> {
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
      if (isDone()) {
        return;
      }
      // A future's waiter has its own rules for interrupts, and may be released by a cancel.
      Thread waiter = Thread.currentThread();
      Goal ended = () -> operation.isReached() || isDone() || waiter.isInterrupted();
      boolean done;
      engine.enter();
      try {
        engine.await(ended, limitNanos);
        done = operation.isReached();
      } finally {
        engine.exit();
      }
      if (done) {
        Operation.settle(this, operation.failure());
      }
    }
  }
}
