package dev.ucc.core.progress;

import dev.ucc.DeviceStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A collective or a message on its way. Call with the progress lock held. */
public abstract class Operation implements Goal {
  private final Engine engine;
  private @Nullable Thread owner;
  private boolean done;
  private @Nullable RuntimeException failure;
  private @Nullable CompletableFuture<Void> future;
  private @Nullable List<Race> races;
  private int waiters;
  private boolean polled;
  private long activity;
  private long seenActivity;
  private long sinceNanos;
  private long activeNanos;

  protected Operation(Engine engine) {
    this.engine = engine;
  }

  /** Returns the start of an error's message, such as {@code allreduce #41 on world}. */
  public abstract String describe();

  /** Withdraws the operation if it can. */
  public boolean cancel() {
    return false;
  }

  /** Puts a stream's later work after the operation, or returns false if the host must wait. */
  public boolean makeWait(DeviceStream stream) {
    return false;
  }

  /** Makes the operation ready to run, on the current thread alone if it is confined. */
  public final void reset(boolean confined) {
    owner = confined ? Thread.currentThread() : null;
    done = false;
    failure = null;
    sinceNanos = 0;
  }

  /** Returns whether the current thread may touch the buffers. */
  public final boolean mayTouch() {
    return owner == null || owner.equals(Thread.currentThread());
  }

  @Override
  public final boolean isConfined() {
    return owner != null;
  }

  @Override
  public final boolean isReached() {
    return done;
  }

  /** Ends the operation, unless it has ended; with an exception if it has failed. */
  public final void end(@Nullable RuntimeException exception) {
    if (!done) {
      done = true;
      failure = exception;
      CompletableFuture<Void> promised = future;
      if (promised != null) {
        engine.later(() -> settle(promised, exception));
      }
      if (races != null) {
        for (Race race : races) {
          race.finish(engine);
        }
      }
    }
  }

  static void settle(CompletableFuture<Void> future, @Nullable RuntimeException failure) {
    if (failure == null) {
      future.complete(null);
    } else {
      future.completeExceptionally(failure);
    }
  }

  public final @Nullable RuntimeException failure() {
    return failure;
  }

  /** Waits for the end, and returns whether it came in time. */
  public final boolean await(long limitNanos) {
    waiters++;
    try {
      return engine.await(this, limitNanos);
    } finally {
      waiters--;
      if (waiters == 0 && future == null && limitNanos != Engine.FOREVER) {
        unwatched();
      }
    }
  }

  /** Counts a race as a waiter, until it {@linkplain #leave leaves}, and tells it of the end. */
  final void enter(Race race) {
    races = races == null ? new ArrayList<>(1) : races;
    races.add(race);
    waiters++;
    if (done) {
      race.finish(engine);
    }
  }

  final void leave(Race race) {
    if (races != null && races.remove(race) && --waiters == 0 && future == null) {
      unwatched();
    }
  }

  /** Waits for the end, and throws if it is a failure. */
  public final void join() {
    if (!done) {
      await(Engine.FOREVER);
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** Tells that the last waiter has given up. */
  protected void unwatched() {}

  final void promise(CompletableFuture<Void> promised) {
    future = promised;
  }

  final void markPolled() {
    polled = true;
  }

  public final boolean hasWaiters() {
    return waiters > 0;
  }

  /** Returns whether a thread or a future waits for it. */
  public final boolean isAwaited() {
    return waiters > 0 || future != null;
  }

  /** Returns whether anybody has shown an interest in its end. */
  public final boolean isObserved() {
    return isAwaited() || polled;
  }

  /** Notes that the operation has advanced. */
  public final void markActive() {
    activity++;
  }

  /** Returns a number that grows whenever the operation advances. */
  public final long activity() {
    return activity;
  }

  /** Starts the clock, or reads it. Calls that end quickly never pay for the time of day. */
  public final void look(long nowNanos) {
    if (sinceNanos == 0 || activity != seenActivity) {
      activeNanos = nowNanos;
      seenActivity = activity;
    }
    sinceNanos = sinceNanos == 0 ? nowNanos : sinceNanos;
  }

  /** Returns the time since the first {@link #look}. */
  public final long ageNanos(long nowNanos) {
    return sinceNanos == 0 ? 0 : nowNanos - sinceNanos;
  }

  /** Returns the time since the last {@link #look} that saw progress. */
  public final long stalledNanos(long nowNanos) {
    return sinceNanos == 0 || activity != seenActivity ? 0 : nowNanos - activeNanos;
  }
}
