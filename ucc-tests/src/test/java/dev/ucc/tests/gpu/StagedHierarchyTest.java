package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.part;
import static dev.ucc.tests.gpu.GpuJobs.ramp;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static dev.ucc.tests.gpu.GpuJobs.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnGpus
class StagedHierarchyTest {
  @ParameterizedTest
  @ValueSource(ints = {7, 400_001})
  void hierarchicalAlgorithmsRunOnDevices(int count) {
    run(
        job()
            .set("UCC_TLS", "shm,tcp")
            .set("UCC_TL_HIER_TUNE", "inf")
            .setByRank("UCC_HOST_ID", rank -> "host" + rank % 2),
        5,
        (team, gpu) -> {
          Buffer source = gpu.of(part(team, count));
          Buffer result = gpu.of(new int[count]);
          team.reduce(source, result, ReduceOp.SUM, 3);
          team.broadcast(result, 3);
          assertArrayEquals(whole(team, count), gpu.ints(result));
          team.allreduce(source, ReduceOp.SUM);
          assertArrayEquals(whole(team, count), gpu.ints(source));
          Buffer all = gpu.of(new int[5 * count]);
          int first = team.rank() * count + 1;
          team.allgather(gpu.of(IntStream.range(first, first + count).toArray()), all);
          assertArrayEquals(ramp(5 * count, 1), gpu.ints(all));
          Set<String> ways = team.context().statistics().callsByAlgorithm().keySet();
          assertEquals(
              4, ways.stream().filter(way -> way.contains("/staged-hier/")).count(), "" + ways);
        });
  }
}
