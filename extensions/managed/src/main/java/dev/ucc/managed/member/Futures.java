package dev.ucc.managed.member;

import dev.ucc.UccException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Waits for futures, and throws their failures without the JDK's wrappers. */
public final class Futures {
  private Futures() {}

  /** Waits until an interrupt, which stays set. */
  public static <T> T get(CompletableFuture<T> future, String what) {
    if (!future.isDone()) {
      try {
        return future.get();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new UccException("interrupted while waiting for " + what, e);
      } catch (ExecutionException e) {
        throw unwrap(e);
      }
    }
    return join(future);
  }

  /** Waits in spite of interrupts. */
  public static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw unwrap(e);
    }
  }

  public static UccException unwrap(Throwable thrown) {
    boolean wrapper = thrown instanceof CompletionException || thrown instanceof ExecutionException;
    Throwable cause = wrapper && thrown.getCause() != null ? thrown.getCause() : thrown;
    return cause instanceof UccException known ? known : new UccException(cause.toString(), cause);
  }
}
