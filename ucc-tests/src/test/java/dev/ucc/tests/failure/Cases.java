package dev.ucc.tests.failure;

import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.SoakRankJob;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** Runs test cases side by side, since most of their time is spent waiting for a deadline. */
final class Cases {
  private static final int AT_ONCE = 16;

  /** A case that holds for any transports. */
  interface OnLayout {
    void run(Layout layout) throws Throwable;
  }

  private final Semaphore places = new Semaphore(AT_ONCE);
  private final Map<String, CompletableFuture<Throwable>> failures = new LinkedHashMap<>();

  Cases add(String name, Executable body) {
    CompletableFuture<Throwable> failure = new CompletableFuture<>();
    failures.put(name, failure);
    Thread.ofPlatform().daemon().start(() -> failure.complete(attempt(body)));
    return this;
  }

  Cases addForEachLayout(String name, OnLayout body) {
    for (Layout layout : Layout.values()) {
      add(name + " on " + layout, () -> body.run(layout));
    }
    return this;
  }

  private Throwable attempt(Executable body) {
    places.acquireUninterruptibly();
    try {
      body.execute();
      return null;
    } catch (Throwable e) {
      return e;
    } finally {
      places.release();
    }
  }

  /** Returns a test for each case, which waits for its end. */
  Stream<DynamicTest> tests() {
    return failures.keySet().stream().map(name -> DynamicTest.dynamicTest(name, () -> end(name)));
  }

  private void end(String name) throws Throwable {
    Throwable failure = failures.get(name).get(2 * SoakRankJob.HANG.toSeconds(), TimeUnit.SECONDS);
    if (failure != null) {
      throw failure;
    }
  }
}
