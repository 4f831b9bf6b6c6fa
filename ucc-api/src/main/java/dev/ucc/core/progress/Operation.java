package dev.ucc.core.progress;

import dev.ucc.DeviceStream;
import dev.ucc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A collective or a message on its way. One that has ended well, and that nobody looks at any more,
 * is {@linkplain #recycle used again}. Call with the progress lock held.
 */
public abstract class Operation implements Goal {
  private static final long CLOSING_CHECK_NANOS = 20_000_000;

  protected final Engine engine;
  private @Nullable Thread owner;
  private boolean done = true;
  private @Nullable Failure failure;
  private @Nullable RuntimeException exception;
  private @Nullable RequestFuture future;
  private @Nullable List<Runnable> listeners;
  private int waiters;
  private boolean awaitedOnClosing;

  protected Operation(Engine engine) {
    this.engine = engine;
  }

  /** Returns the start of an error's message, such as {@code allreduce #41 on world}. */
  public abstract String describe();

  /** Returns the operation to its pool. */
  protected abstract void recycle();

  /** Returns what a receive has received, once it has ended well. */
  protected @Nullable Status status() {
    return null;
  }

  /** Withdraws the operation if it can. */
  protected boolean cancel() {
    return false;
  }

  /** Puts a stream's later work after the operation, or returns false if the host must wait. */
  protected boolean makeWait(DeviceStream stream) {
    return false;
  }

  /** Makes the operation pending. If it is confined, only the current thread may advance it. */
  protected final void begin(boolean confined) {
    owner = confined ? Thread.currentThread() : null;
    done = false;
    engine.addPending(1);
  }

  /** Returns whether the current thread may touch the buffers. */
  @SuppressWarnings("ReferenceEquality") // A thread equals only itself.
  public final boolean mayTouch() {
    return owner == null || owner == Thread.currentThread();
  }

  public final boolean isConfined() {
    return owner != null;
  }

  @Override
  public final boolean isReached() {
    return done;
  }

  /** Ends the operation, unless it has ended. This allocates nothing. */
  protected final void end(@Nullable Failure reason) {
    if (!done) {
      done = true;
      failure = reason;
      engine.addPending(-1);
      if (listeners != null) {
        tellListeners(listeners);
      }
    }
  }

  private static void tellListeners(List<Runnable> all) {
    for (int i = 0; i < all.size(); i++) {
      all.get(i).run();
    }
  }

  /** Has something that neither blocks nor throws run at the end, under the lock. */
  final void addListener(Runnable listener) {
    if (listeners == null) {
      listeners = new ArrayList<>(1);
    }
    listeners.add(listener);
  }

  final void removeListener(Runnable listener) {
    if (listeners != null && listeners.remove(listener) && listeners.isEmpty()) {
      listeners = null;
    }
  }

  public final boolean hasFailed() {
    return failure != null;
  }

  /** Returns why it has failed, or null. Once it has ended, this needs no lock. */
  final synchronized @Nullable RuntimeException exception() {
    if (exception == null && failure != null) {
      exception = failure.toException(this);
    }
    return exception;
  }

  /** Waits for the end, and returns whether it came in time. */
  final boolean await(Goal goal, long limitNanos) {
    waiters++;
    try {
      return engine.await(goal, limitNanos);
    } finally {
      removeWaiter();
    }
  }

  /** Waits for something on the way to the end, and keeps the operation from being recycled. */
  protected final void await(Goal stage) {
    await(stage, Engine.FOREVER);
  }

  final void addWaiter() {
    waiters++;
  }

  final void removeWaiter() {
    waiters--;
    if (!done) {
      prolonged();
    }
  }

  /** Waits for the end, and throws if it is a failure. */
  public final void join() {
    if (!done) {
      await(this, Engine.FOREVER);
    }
    if (failure != null) {
      throw Objects.requireNonNull(exception());
    }
  }

  /**
   * Waits as its request would, but for at most so long, and asks now and then whether to give up.
   * This thread does not count in {@link #blocksACaller}.
   */
  public final void awaitOnClosing(long limitNanos, BooleanSupplier givesUp) {
    long startNanos = System.nanoTime();
    waiters++;
    awaitedOnClosing = true;
    try {
      long leftNanos = limitNanos;
      while (leftNanos > 0
          && !engine.await(this, Math.min(leftNanos, CLOSING_CHECK_NANOS))
          && !givesUp.getAsBoolean()) {
        leftNanos = limitNanos - (System.nanoTime() - startNanos);
      }
    } finally {
      awaitedOnClosing = false;
      removeWaiter();
    }
  }

  /** Returns the operation's future, which completes after its end. */
  final RequestFuture future() {
    if (future == null) {
      RequestFuture made = new RequestFuture(engine, this);
      if (!done) {
        addListener(() -> engine.completeLater(made));
      }
      future = made;
      if (!done) {
        prolonged();
      }
    }
    return future;
  }

  final @Nullable RequestFuture futureIfAny() {
    return future;
  }

  /** Returns whether it has ended well, and no thread or future will look at it again. */
  final boolean isRecyclable() {
    return done && failure == null && !isAwaited();
  }

  /** Returns whether a thread waits for it, other than one that closes its team. */
  public final boolean blocksACaller() {
    return waiters > (awaitedOnClosing ? 1 : 0);
  }

  /** Returns whether a thread or a future waits for it. */
  public final boolean isAwaited() {
    return waiters > 0 || future != null;
  }
}
