package dev.ucc.core.progress;

import dev.ucc.Request;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** A wait for the first of several requests to end. */
public final class Race {
  private Race() {}

  /** Returns the index of one that has ended. */
  public static int run(Request[] requests) {
    CompletableFuture<?>[] futures =
        Arrays.stream(requests).map(Request::toCompletableFuture).toArray(CompletableFuture<?>[]::new);
    CompletableFuture.anyOf(futures).exceptionally(_ -> true).join();
    int first = 0;
    while (!futures[first].isDone()) {
      first++;
    }
    return first;
  }
}
