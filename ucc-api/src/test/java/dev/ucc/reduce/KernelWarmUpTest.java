package dev.ucc.reduce;

import static dev.ucc.reduce.KernelWarmUp.PROBE_BYTES;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** A kernel's trial, on a clock that the test moves. */
class KernelWarmUpTest {
  private static final long LONG_CALL = 65536;
  private static final long SLOW_NANOS = 100_000;
  private static final long FAST_NANOS = 100;

  private long nowNanos = Long.MAX_VALUE - 1000;
  private final KernelWarmUp trial = new KernelWarmUp(() -> nowNanos, false);

  @Test
  void slowKernelGetsOnlyProbesAndAtMostHalfOfTheTime() {
    assertEquals(0, call(PROBE_BYTES - 1, FAST_NANOS));
    assertEquals(PROBE_BYTES, call(LONG_CALL, SLOW_NANOS));
    expectProbeAfter(SLOW_NANOS);
  }

  @Test
  void probesBecomeRareOnceTheKernelIsHot() {
    call(LONG_CALL, SLOW_NANOS);
    for (int i = 0; i < KernelWarmUp.EAGER_PROBES; i++) {
      expectProbeAfter(SLOW_NANOS);
    }
    expectProbeAfter(SLOW_NANOS * KernelWarmUp.PATIENCE);
  }

  @Test
  void fastProbeOpensTheKernelToAllWholeVectors() {
    assertEquals(PROBE_BYTES, call(LONG_CALL, FAST_NANOS));
    assertEquals(LONG_CALL, call(LONG_CALL + 60, FAST_NANOS));
    assertEquals(64, call(100, FAST_NANOS));
  }

  @Test
  void kernelThatSlowsDownIsTriedAnew() {
    call(LONG_CALL, FAST_NANOS);
    for (int i = 0; i < KernelWarmUp.WATCH_PERIOD; i++) {
      assertEquals(LONG_CALL, call(LONG_CALL, SLOW_NANOS));
    }
    assertEquals(PROBE_BYTES, call(LONG_CALL, FAST_NANOS));
    assertEquals(LONG_CALL, call(LONG_CALL, FAST_NANOS));
  }

  private void expectProbeAfter(long pauseNanos) {
    nowNanos += pauseNanos - 1;
    assertEquals(0, call(LONG_CALL, SLOW_NANOS));
    nowNanos++;
    assertEquals(PROBE_BYTES, call(LONG_CALL, SLOW_NANOS));
  }

  private long call(long bytes, long kernelNanos) {
    long taken = trial.begin(bytes);
    if (taken > 0) {
      nowNanos += kernelNanos;
      trial.end(taken);
    }
    return taken;
  }
}
