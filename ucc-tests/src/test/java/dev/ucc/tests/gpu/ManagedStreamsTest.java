package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.ramp;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.cuda.Cuda;
import dev.ucc.managed.ManagedWork;
import dev.ucc.managed.Manager;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import jcuda.driver.CUstream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The callbacks of managed work, on device buffers. */
@OnGpus
class ManagedStreamsTest {
  private static final int COUNT = 1000;
  private static final Duration GLANCE = Duration.ofMillis(50);

  private static Manager manager() {
    Manager.Builder builder = Manager.builder().state(_ -> {}, _ -> {});
    if (!Gpus.areReal()) {
      builder.set("UCC_TL_NCCL_LIBRARY", DoublesBuild.nccl().toString());
    }
    return builder.build();
  }

  /**
   * An earlier call is held, so the allreduce stands still while its own stream is free. Then the
   * callback's work is held, which a second stream must wait for too.
   */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void streamThatWaitsRunsTheChainBehindTheCall(boolean sameStream) {
    try (Gpu gpu = Gpu.apart(0);
        Manager manager = manager()) {
      CUstream earlier = gpu.stream();
      CUstream posting = gpu.stream();
      CUstream waiting = sameStream ? posting : gpu.stream();
      Buffer other = gpu.of(1);
      Buffer gradients = gpu.of(ramp(COUNT, 1));
      Buffer reduced = gpu.of(new int[COUNT]);
      Buffer copied = gpu.of(new int[COUNT]);
      Buffer scaled = gpu.of(new int[COUNT]);
      Buffer used = gpu.of(new int[COUNT]);
      AtomicInteger runs = new AtomicInteger();
      Gate[] callbackGate = new Gate[1];
      ManagedWork<Buffer> work;
      manager.startQuorum();
      manager.allreduce(sum(other, other, posting)).then(_ -> 0).makeWait(Cuda.stream(waiting));
      try (Gate _ = gpu.hold(earlier)) {
        manager.allreduce(sum(other, other, earlier));
        work = manager.allreduce(sum(gradients, reduced, posting));
        work.then(
            result -> {
              gpu.copy(copied, result, posting);
              callbackGate[0] = gpu.hold(posting);
              gpu.copy(scaled, copied, posting);
              return runs.incrementAndGet();
            });
        assertEquals(0, runs.get());
        work.makeWait(Cuda.stream(waiting));
        assertEquals(1, runs.get());
        gpu.copy(used, scaled, waiting);
        assertFalse(work.await(GLANCE), "the call should still be held");
      }
      work.await();
      callbackGate[0].close();
      gpu.finish(waiting);
      assertArrayEquals(ramp(COUNT, 1), gpu.ints(used), "it was read too early");
      assertTrue(manager.shouldCommit(), manager.errored().toString());
      assertEquals(1, runs.get());
    }
  }

  private static Collective sum(Buffer src, Buffer dst, CUstream stream) {
    return Collective.allreduce(src, dst, ReduceOp.SUM).withStream(Cuda.stream(stream));
  }
}
