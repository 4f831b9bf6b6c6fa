package dev.ucc.managed;

import dev.ucc.Request;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future whose waiter, or whose dependants' waiter, waits on lazy work and so runs its chain. */
final class WaitedFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  private final Request work;

  WaitedFuture(Request work) {
    this.work = work;
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new WaitedFuture<>(work);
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
