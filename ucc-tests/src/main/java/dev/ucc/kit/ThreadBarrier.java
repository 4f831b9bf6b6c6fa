package dev.ucc.kit;

import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Lets ranks that are threads wait for each other without the transport under test. */
final class ThreadBarrier {
  private final CyclicBarrier barrier;

  ThreadBarrier(int ranks) {
    barrier = new CyclicBarrier(ranks);
  }

  void meet() {
    try {
      barrier.await(2, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted while waiting for the other ranks", e);
    } catch (BrokenBarrierException | TimeoutException e) {
      throw new AssertionError("another rank is stuck, or has failed", e);
    }
  }
}
