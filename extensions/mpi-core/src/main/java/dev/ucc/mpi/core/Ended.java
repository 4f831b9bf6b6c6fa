package dev.ucc.mpi.core;

import dev.ucc.Request;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The request of a call that was over when it was made. */
record Ended() implements Request {
  @Override
  public boolean test() {
    return true;
  }

  @Override
  public void await() {}

  @Override
  public boolean await(Duration limit) {
    return true;
  }

  @Override
  public CompletableFuture<Void> toCompletableFuture() {
    return CompletableFuture.completedFuture(null);
  }
}
