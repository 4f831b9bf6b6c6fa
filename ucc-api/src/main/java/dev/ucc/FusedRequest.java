package dev.ucc;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The calls of a posted list, as one request. */
final class FusedRequest implements Request {
  private final Request comparison;
  private final List<Request> data;
  private final Runnable onCompared;
  private final AtomicBoolean compared = new AtomicBoolean();

  /** Takes the calls, and what to do once the first, which compares the lists, is complete. */
  FusedRequest(List<Request> calls, Runnable onCompared) {
    comparison = calls.getFirst();
    data = calls.subList(1, calls.size());
    this.onCompared = onCompared;
  }

  private void compared() {
    if (!compared.getAndSet(true)) {
      onCompared.run();
    }
  }

  @Override
  public boolean test() {
    return await(Duration.ZERO);
  }

  @Override
  public void await() {
    await(Duration.ofNanos(Long.MAX_VALUE));
  }

  @Override
  public boolean await(Duration limit) {
    long start = System.nanoTime();
    if (!comparison.await(limit)) {
      return false;
    }
    compared();
    long nanos = Math.max(0, TimeUnit.NANOSECONDS.convert(limit));
    for (Request call : data) {
      if (!call.await(Duration.ofNanos(nanos - (System.nanoTime() - start)))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public CompletableFuture<Void> toCompletableFuture() {
    CompletableFuture<Void> all = comparison.toCompletableFuture().thenRun(this::compared);
    for (Request call : data) {
      all = all.thenCompose(_ -> call.toCompletableFuture());
    }
    return all;
  }

  @Override
  public void makeWait(DeviceStream stream) {
    comparison.await();
    compared();
    data.forEach(call -> call.makeWait(stream));
  }
}
