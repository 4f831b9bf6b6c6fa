package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assertWays;
import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.part;
import static dev.ucc.tests.gpu.GpuJobs.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.tests.failure.Warnings;
import java.util.List;
import java.util.function.Consumer;

/** What only several ranks of NCCL show. Tests run these as threads, and gpu-check as processes. */
final class NcclChecks {
  private NcclChecks() {}

  /** Every rank calls this. */
  static void runAll(Team world, Consumer<String> out) {
    try (Gpu gpu = Gpu.apart(world.context().localRank())) {
      twoTeamsKeepTheirOrder(world, gpu, 200);
      out.accept("order     two teams' calls, from their first on, are right");
      overflowTheStack();
      out.accept("signals   the JVM still handles its own faults");
      integerAverageIsExact(world, gpu);
      out.accept("average   of the largest integers is right");
      closingBeforeAPeerIsQuiet(world, gpu, Ucc.builder());
      out.accept("closing   neither waits for a peer nor warns");
    }
  }

  /** The team that is posted to first is the new one, so the other's call must wait for an init. */
  static void twoTeamsKeepTheirOrder(Team world, Gpu gpu, int rounds) {
    assertReduces(world, gpu, ReduceOp.SUM);
    Buffer mine = gpu.of(part(world, 3));
    Buffer sums = gpu.of(new int[3]);
    try (Team later = world.duplicate()) {
      for (int round = 0; round < rounds; round++) {
        Request.awaitAll(
            List.of(
                later.post(Collective.allreduce(mine.slice(0, 1), sums.slice(0, 1), ReduceOp.SUM)),
                world.post(Collective.allreduce(mine.slice(1, 1), sums.slice(1, 1), ReduceOp.SUM)),
                later.post(
                    Collective.allreduce(mine.slice(2, 1), sums.slice(2, 1), ReduceOp.SUM))));
      }
    }
    assertArrayEquals(whole(world, 3), gpu.ints(sums));
    assertWays(world, "allreduce", "nccl");
  }

  /** The JVM finds the end of a stack by SIGSEGV. */
  static void overflowTheStack() {
    assertThrows(StackOverflowError.class, () -> depth(Long.MAX_VALUE));
  }

  private static long depth(long calls) {
    return calls == 0 ? 0 : 1 + depth(calls - 1);
  }

  static void integerAverageIsExact(Team team, Gpu gpu) {
    Buffer buffer = gpu.of(Integer.MAX_VALUE, Integer.MIN_VALUE);
    team.allreduce(buffer, ReduceOp.AVG);
    assertArrayEquals(new int[] {Integer.MAX_VALUE, Integer.MIN_VALUE}, gpu.ints(buffer));
  }

  /** Rank 0 keeps a context of three communicators open until the others have closed theirs. */
  static void closingBeforeAPeerIsQuiet(Team outer, Gpu gpu, Ucc.Builder job) {
    Context context = job.join(outer.rank(), outer.size(), outer::allgatherBytes).build();
    try {
      for (int i = 0; i < 3; i++) {
        assertReduces(context.world().duplicate(), gpu, ReduceOp.SUM);
      }
      assertWays(context.world(), "allreduce", "nccl");
      if (outer.rank() != 0) {
        try (Warnings log = new Warnings()) {
          context.close();
          assertEquals(List.of(), log.containing(""));
        }
      }
      outer.barrier();
    } finally {
      context.close();
    }
  }
}
