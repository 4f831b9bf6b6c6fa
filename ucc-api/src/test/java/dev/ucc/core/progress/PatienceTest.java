package dev.ucc.core.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class PatienceTest {
  private static final long SLICE_NANOS = 4_000_000;

  private long now = -1_000;
  private long yieldNanos;
  private int yields;

  private Patience on(Cores cores) {
    return new Patience(
        cores,
        () -> now,
        () -> {
          now += yieldNanos;
          yields++;
        });
  }

  private void pause(Patience patience, long tookNanos) {
    yieldNanos = tookNanos;
    patience.pause(now);
  }

  @Test
  void aWaiterGivesWayWhileTheCompilerWantsItsCoreAndThenSpinsAgain() {
    Patience patience = on(Cores.OWN);
    assertEquals(Patience.SPINS, patience.spins());
    pause(patience, SLICE_NANOS);
    assertEquals(0, patience.spins());
    pause(patience, 300);
    assertEquals(0, patience.spins());
    assertEquals(2, yields);

    now += Patience.HOG_MEMORY_NANOS;
    pause(patience, 300);
    assertEquals(Patience.SPINS, patience.spins());
  }

  @Test
  void aThreadThatTakesMoreThanACompilerWouldIsNoLongerYieldedTo() {
    Patience patience = on(Cores.OWN);
    long awakeNanos = patience.awakeNanos(now);
    for (int i = 0; i < 10_000; i++) {
      pause(patience, SLICE_NANOS);
    }
    assertEquals(Patience.COMPILER_NANOS / SLICE_NANOS, yields);
    assertEquals(Patience.SPINS, patience.spins());
    assertTrue(patience.awakeNanos(now) < awakeNanos);

    now += Patience.HOG_MEMORY_NANOS;
    assertEquals(awakeNanos, patience.awakeNanos(now));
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
    Patience patience = on(Cores.CROWDED);
    for (int i = 0; i < 1_000; i++) {
      pause(patience, i % 4 == 0 ? 300 : SLICE_NANOS);
      assertEquals(0, patience.spins());
    }
    assertEquals(1_000, yields);
  }
}
