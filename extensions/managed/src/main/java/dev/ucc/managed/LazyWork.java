package dev.ucc.managed;

import static dev.ucc.managed.step.Require.given;

import dev.ucc.DeviceStream;
import dev.ucc.Request;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A call's result, or one callback's. Thread-safe. */
final class LazyWork<T> implements ManagedWork<T> {
  private final CallbackChain chain;
  private volatile @Nullable T value;
  private volatile boolean computed;

  private LazyWork(CallbackChain chain) {
    this.chain = chain;
  }

  /** Returns the work of a call that fills {@code result}. */
  static <T> LazyWork<T> of(CallbackChain chain, @Nullable T result) {
    LazyWork<T> work = new LazyWork<>(chain);
    work.set(result);
    return work;
  }

  private void set(@Nullable T result) {
    value = result;
    computed = true;
  }

  @Override
  @SuppressWarnings("NullAway") // A callback gets the null that the one before has returned.
  public <U> ManagedWork<U> then(Function<? super T, ? extends @Nullable U> callback) {
    given(callback, "then: the callback");
    LazyWork<U> next = new LazyWork<>(chain);
    chain.record(() -> next.set(callback.apply(value)));
    return next;
  }

  @Override
  public Optional<T> get() {
    await();
    return chain.hasCallFailed() ? Optional.empty() : Optional.ofNullable(value);
  }

  @Override
  public boolean test() {
    return await(Duration.ZERO);
  }

  @Override
  public void await() {
    checkReachable();
    chain.await();
  }

  @Override
  public boolean await(Duration limit) {
    checkReachable();
    return chain.await(given(limit, "await: the limit"));
  }

  @Override
  public void makeWait(DeviceStream stream) {
    checkReachable();
    chain.makeWait(given(stream, "makeWait: the stream"));
  }

  private void checkReachable() {
    if (!computed && chain.isRunningHere()) {
      throw new IllegalStateException(
          "await: a callback cannot wait for its own result, or a later one of its chain");
    }
  }

  /** With callbacks, this work's future would wait for somebody to run them. */
  @Override
  public Request delegate() {
    Request call = chain.request();
    return call != null ? call : this;
  }

  @Override
  public boolean cancel() {
    return chain.cancel();
  }

  @Override
  public CompletableFuture<Void> toCompletableFuture() {
    WaitedFuture<Void> future = new WaitedFuture<>(this);
    chain.promise(future);
    return future;
  }
}
