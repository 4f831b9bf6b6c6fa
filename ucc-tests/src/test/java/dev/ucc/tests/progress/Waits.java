package dev.ucc.tests.progress;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Request;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits that do none of the library's work, and fail long before a team's timeout. */
final class Waits {
  static final Duration PATIENCE = Duration.ofSeconds(8);

  private Waits() {}

  /** Returns a job whose own timeout never ends a test's wait. */
  static Ucc.Builder job(String transport) {
    return Ucc.builder().set("UCC_TLS", transport).set("UCC_TIMEOUT", "10m");
  }

  static void reach(CountDownLatch latch, String failure) {
    try {
      assertTrue(latch.await(PATIENCE.toNanos(), TimeUnit.NANOSECONDS), failure);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Waits for another rank, with no limit but the test's. */
  static void reach(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Waits for a stage that is derived from the request's future. */
  static void awaitFuture(Request request, String what) {
    get(request.toCompletableFuture().thenRun(() -> {}), what);
  }

  /** Waits for a future, and throws the library's exception as it is. */
  static void get(Future<?> future, String what) {
    try {
      future.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UccException failure) {
        throw failure;
      }
      throw new AssertionError(what + " failed with " + e.getCause(), e);
    } catch (TimeoutException e) {
      throw new AssertionError(what + " hangs", e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static AssertionError interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new AssertionError("interrupted", e);
  }
}
