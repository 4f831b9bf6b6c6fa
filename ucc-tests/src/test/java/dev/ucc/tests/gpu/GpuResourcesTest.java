package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assertWays;
import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.part;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static dev.ucc.tests.gpu.GpuJobs.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.cuda.Cuda;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnGpus
class GpuResourcesTest {
  @ParameterizedTest
  @CsvSource({"nccl", "staged"})
  void warmCallsCreateNothing(String way) {
    long timed = Doubles.timedEvents();
    run(
        job(),
        2,
        (team, gpu) -> {
          Buffer result = gpu.of(new int[16]);
          ReduceOp op = way.equals("nccl") ? ReduceOp.SUM : ReduceOp.BOR;
          Collective call =
              Collective.allreduce(gpu.of(part(team, 16)), result, op)
                  .withStream(Cuda.stream(gpu.stream()));
          repeat(team, call, 10);
          long created = Doubles.created();
          long waits = hostWaits();
          repeat(team, call, 10_000);
          assertEquals(created, Doubles.created());
          assertEquals(waits, hostWaits());
          team.barrier();
          assertArrayEquals(whole(team, 16), gpu.ints(result));
          assertWays(team, "allreduce", way);
        });
    assertEquals(timed, Doubles.timedEvents());
  }

  private static long hostWaits() {
    return Doubles.calls("cuStreamSynchronize")
        + Doubles.calls("cuEventSynchronize")
        + Doubles.calls("cuCtxSynchronize");
  }

  private static void repeat(Team team, Collective call, int times) {
    for (int i = 0; i < times; i += 2) {
      team.run(call);
      team.post(call).await();
    }
    team.barrier();
  }

  @Test
  void pendingCallsKeepTheirMemorysOwnersReachable() {
    run(
        job(),
        1,
        (team, gpu) -> {
          assertReduces(team, gpu, ReduceOp.SUM);
          List<WeakReference<Object>> owners = new ArrayList<>();
          long address = gpu.allocate(12);
          try (Gate _ = gpu.hold(new CUstream())) {
            team.post(Collective.allreduce(owned(address, owners), ReduceOp.SUM));
            team.post(Collective.allreduce(owned(address + 4, owners), ReduceOp.BOR));
            team.postReceive(owned(address + 8, owners), 0, 0);
            System.gc();
            assertTrue(owners.stream().noneMatch(owner -> owner.refersTo(null)));
          }
          team.send(Buffer.of(new int[1]), 0, 0);
          team.barrier();
          team.context().close();
        });
  }

  private static Buffer owned(long address, List<WeakReference<Object>> owners) {
    Object owner = new Object();
    owners.add(new WeakReference<>(owner));
    return Buffer.ofDevice(MemoryType.CUDA, address, DataType.INT32, 1, owner);
  }

  @Test
  void cleanCloseFinalizesAndLeavesNothing() {
    Map<String, Long> live = Doubles.live();
    long aborts = Doubles.calls("ncclCommAbort");
    long finalized = Doubles.calls("ncclCommFinalize");
    run(
        job(),
        2,
        (world, gpu) -> {
          for (int i = 0; i < 3; i++) {
            try (Team team = world.duplicate()) {
              assertReduces(team, gpu, ReduceOp.SUM);
              assertReduces(team, gpu, ReduceOp.BOR);
            }
          }
          assertReduces(world, gpu, ReduceOp.SUM);
        });
    assertEquals(live, Doubles.live());
    assertEquals(aborts, Doubles.calls("ncclCommAbort"));
    assertEquals(finalized + 8, Doubles.calls("ncclCommFinalize"));
    assertTrue(
        Thread.getAllStackTraces().keySet().stream()
            .noneMatch(thread -> thread.getName().startsWith("ucc-nccl")));
  }

  @Test
  void closingBeforeAPeerNeitherWaitsForItNorWarns() throws InterruptedException {
    long aborts = Doubles.calls("ncclCommAbort");
    run(job(), 2, (outer, gpu) -> NcclChecks.closingBeforeAPeerIsQuiet(outer, gpu, job()));
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("ucc-nccl")) {
        thread.join();
      }
    }
    assertEquals(aborts, Doubles.calls("ncclCommAbort"));
  }
}
