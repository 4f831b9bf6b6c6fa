package dev.ucc.core.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class IdleStrategyTest {
  private static final long SLICE_NANOS = 4_000_000;

  private long now = -1_000;
  private long yieldNanos;
  private int yields;

  private IdleStrategy on(Cores cores) {
    return new IdleStrategy(
        cores,
        () -> now,
        () -> {
          now += yieldNanos;
          yields++;
        });
  }

  private void pause(IdleStrategy strategy, long tookNanos) {
    yieldNanos = tookNanos;
    strategy.pause(now);
  }

  @Test
  void aWaiterGivesWayWhileTheCompilerWantsItsCoreAndThenSpinsAgain() {
    IdleStrategy strategy = on(Cores.OWN);
    assertEquals(IdleStrategy.SPINS, strategy.spins());
    pause(strategy, SLICE_NANOS);
    assertEquals(0, strategy.spins());
    pause(strategy, 300);
    assertEquals(0, strategy.spins());
    assertEquals(2, yields);

    now += IdleStrategy.HOG_MEMORY_NANOS;
    pause(strategy, 300);
    assertEquals(IdleStrategy.SPINS, strategy.spins());
  }

  @Test
  void aThreadThatTakesMoreThanACompilerWouldIsNoLongerYieldedTo() {
    IdleStrategy strategy = on(Cores.OWN);
    long awakeNanos = strategy.awakeNanos(now);
    for (int i = 0; i < 10_000; i++) {
      pause(strategy, SLICE_NANOS);
    }
    assertEquals(IdleStrategy.COMPILER_NANOS / SLICE_NANOS, yields);
    assertEquals(IdleStrategy.SPINS, strategy.spins());
    assertTrue(strategy.awakeNanos(now) < awakeNanos);

    now += IdleStrategy.HOG_MEMORY_NANOS;
    assertEquals(awakeNanos, strategy.awakeNanos(now));
  }

  @Test
  void theBackgroundThreadYieldsOnlyWhereAnotherRankMayWantTheCore() {
    on(Cores.OWN).pauseInBackground();
    assertEquals(0, yields);
    on(Cores.SHARED).pauseInBackground();
    on(Cores.CROWDED).pauseInBackground();
    assertEquals(2, yields);
  }

  @Test
  void whereRanksOutnumberCoresAWaiterAlwaysYieldsAtOnce() {
    IdleStrategy strategy = on(Cores.CROWDED);
    for (int i = 0; i < 1_000; i++) {
      pause(strategy, i % 4 == 0 ? 300 : SLICE_NANOS);
      assertEquals(0, strategy.spins());
    }
    assertEquals(1_000, yields);
  }
}
