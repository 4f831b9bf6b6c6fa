package dev.ucc.managed;

import dev.ucc.Request;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future whose waiter, or whose dependants' waiter, waits on lazy work and so runs its chain. */
final class WaitedFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  /** How long a dependant that was made from this future has to be waited on. */
  private static final long WAITER_NANOS = 1_000_000_000;

  private final Request work;
  private final long madeNanos = System.nanoTime();

  /** The future of the work, and all that were made from it. */
  private final Queue<WaitedFuture<?>> family;

  WaitedFuture(Request work) {
    this(work, new ConcurrentLinkedQueue<>());
  }

  private WaitedFuture(Request work, Queue<WaitedFuture<?>> family) {
    this.work = work;
    this.family = family;
    family.add(this);
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new WaitedFuture<>(work, family);
  }

  /**
   * Returns whether there is a dependant of another class, such as that of {@code allOf}, whose
   * waiter runs no chain, or one of this class that nobody has waited on for a while.
   */
  boolean needsWaiter() {
    int dependants = 0;
    for (WaitedFuture<?> each : family) {
      dependants += each.getNumberOfDependents();
      if (!each.equals(this) && System.nanoTime() - each.madeNanos > WAITER_NANOS) {
        return true;
      }
    }
    return dependants >= family.size();
  }

  @Override
  public T join() {
    if (!isDone()) {
      work.await();
    }
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    if (!isDone()) {
      work.await();
    }
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long limitNanos = Math.max(0, unit.toNanos(timeout));
    long startNanos = System.nanoTime();
    if (!isDone()) {
      work.await(Duration.ofNanos(limitNanos));
    }
    return super.get(limitNanos - (System.nanoTime() - startNanos), TimeUnit.NANOSECONDS);
  }
}
