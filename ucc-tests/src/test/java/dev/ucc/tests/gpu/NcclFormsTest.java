package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assertWays;
import static dev.ucc.tests.gpu.GpuJobs.assumeDevices;
import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.ramp;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import org.junit.jupiter.api.Test;

/** The forms of calls and of memory for which the transport takes a way of its own. */
@OnGpus
class NcclFormsTest {
  /** With four ranks a round takes 64 MiB of a block. Only ranks 0 and 1 have one. */
  @Test
  void alltoallGoesInRoundsWhetherOrNotThePeerIsInPlace() {
    assumeDevices(4);
    int count = (16 << 20) + 3;
    run(
        job(),
        4,
        (team, gpu) -> {
          int rank = team.rank();
          long[] counts = new long[4];
          counts[rank ^ 1] = rank < 2 ? count : 0;
          Buffer source = gpu.of(ramp(rank < 2 ? count : 1, rank + 1));
          Buffer destination = rank == 1 ? gpu.buffer(DataType.INT32, count) : source;
          team.run(Collective.alltoallv(source, counts, destination, counts));
          int[] expected = rank < 2 ? ramp(count, 2 - rank) : ramp(1, rank + 1);
          assertArrayEquals(expected, gpu.ints(destination));
          assertWays(team, "alltoallv", "nccl");
        });
  }

  @Test
  void reduceScatterToTheSourcesStartLeavesTheRestAlone() {
    assumeDevices(2);
    run(
        job(),
        2,
        (team, gpu) -> {
          long[] counts = {1, 3};
          Buffer source = gpu.of(1, 2, 3, 4);
          Buffer start = source.slice(0, counts[team.rank()]);
          team.run(Collective.reduceScatterv(source, start, counts, ReduceOp.SUM));
          int[] expected = team.rank() == 0 ? new int[] {2, 2, 3, 4} : new int[] {4, 6, 8, 4};
          assertArrayEquals(expected, gpu.ints(source));
          assertWays(team, "reduce_scatterv", "nccl");
        });
  }

  @Test
  void firstCallWithEmptySlicesStartsNcclOnTheirDevices() {
    assumeDevices(3);
    run(
        job(),
        3,
        (team, gpu) -> {
          team.allreduce(gpu.of(1, 2).slice(team.rank(), 0), ReduceOp.SUM);
          assertReduces(team, gpu, ReduceOp.SUM);
          assertWays(team, "allreduce", "nccl");
        });
  }

  @Test
  void memoryOfNoContextTakesItsDevicesPrimaryOne() {
    Doubles.set("poolMemory", Doubles.ANY, 1);
    run(
        job(),
        2,
        (team, gpu) -> {
          assertReduces(team, gpu, ReduceOp.SUM);
          assertReduces(team, gpu, ReduceOp.BOR);
          assertWays(team, "allreduce", "nccl", "staged");
        });
  }

  @Test
  void integerAverageDoesNotOverflow() {
    run(job(), GpuJobs.upTo(3), NcclChecks::integerAverageIsExact);
  }
}
