package dev.ucc.core.progress;

import dev.ucc.DeviceStream;
import dev.ucc.Pending;
import dev.ucc.Status;
import dev.ucc.jit.NotInlined;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A user's hold on a posted operation. Once it has seen that end well, it keeps the result and lets
 * the operation be used again. Thread-safe.
 */
public final class RequestHandle implements Pending<Status> {
  final Engine engine;

  /** Null once it has ended well and is recycled. Needs the progress lock. */
  @Nullable Operation operation;

  private @Nullable Status status;
  private @Nullable CompletableFuture<Void> completed;

  public RequestHandle(Engine engine) {
    this.engine = engine;
  }

  /** Takes the operation, or null for one that has completed at once. Call with the lock held. */
  public RequestHandle hold(@Nullable Operation started) {
    operation = started;
    return this;
  }

  /** Returns whether it can hold another operation of that engine, whose lock the caller holds. */
  public boolean isFreeFor(Engine other) {
    return engine.equals(other) && operation == null;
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
  public Status get() {
    await();
    return Objects.requireNonNull(status);
  }

  @NotInlined
  private boolean reach(long limitNanos) {
    Operation ended;
    RequestFuture future;
    engine.enter();
    try {
      ended = operation;
      if (ended == null) {
        return true;
      } else if (!(limitNanos > 0 ? ended.await(ended, limitNanos) : look(ended))) {
        return false;
      } else if (!ended.hasFailed() && status == null) {
        status = ended.status();
      }
      if (ended.isRecyclable()) {
        operation = null;
        ended.recycle();
        return true;
      }
      future = ended.futureIfAny();
      if (future == null && !ended.hasFailed()) {
        return true;
      }
    } finally {
      engine.exit();
    }
    if (future != null) {
      future.settle();
    }
    RuntimeException failure = ended.exception();
    if (failure != null) {
      throw failure;
    }
    return true;
  }

  private boolean look(Operation pending) {
    engine.poll(pending);
    if (!pending.isReached()) {
      pending.prolonged();
      engine.round();
    }
    return pending.isReached();
  }

  @Override
  public void makeWait(DeviceStream stream) {
    if (stream == null) {
      throw new IllegalArgumentException("makeWait: the stream is null");
    }
    engine.enter();
    try {
      if (operation != null && operation.makeWait(stream)) {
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
      return operation != null && operation.cancel();
    } finally {
      engine.exit();
    }
  }

  @Override
  public CompletableFuture<Void> toCompletableFuture() {
    RequestFuture future;
    engine.enter();
    try {
      if (operation == null) {
        completed = completed != null ? completed : CompletableFuture.completedFuture(null);
        return completed;
      }
      future = operation.future();
      if (!operation.isReached()) {
        return future;
      }
    } finally {
      engine.exit();
    }
    future.settle();
    return future;
  }
}
