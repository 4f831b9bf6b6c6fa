package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.NO_LIBRARY;
import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assertWays;
import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.part;
import static dev.ucc.tests.gpu.GpuJobs.ramp;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static dev.ucc.tests.gpu.GpuJobs.upTo;
import static dev.ucc.tests.gpu.GpuJobs.whole;
import static dev.ucc.tests.gpu.GpuJobs.withoutNccl;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.UccException;
import dev.ucc.tests.failure.Warnings;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnGpus
class StagingTest {
  @Test
  void whatNcclLacksIsStaged() {
    ReduceOp users =
        ReduceOp.of(
            "or",
            true,
            (left, right) -> {
              for (long at = 0; at < right.byteSize(); at++) {
                int bits = left.segment().get(JAVA_BYTE, at) | right.segment().get(JAVA_BYTE, at);
                right.segment().set(JAVA_BYTE, at, (byte) bits);
              }
            });
    run(
        job(),
        3,
        (team, gpu) -> {
          assertReduces(team, gpu, ReduceOp.BXOR);
          assertReduces(team, gpu, users);
          Buffer shorts = gpu.copyOf(Buffer.of(new short[] {-7, (short) team.rank()}));
          team.allreduce(shorts, ReduceOp.SUM);
          assertArrayEquals(
              new short[] {-21, 3}, gpu.read(shorts.address(), 4).toArray(ValueLayout.JAVA_SHORT));
          Buffer prefix = gpu.of(0);
          team.scan(gpu.of(10), prefix, ReduceOp.SUM);
          assertArrayEquals(new int[] {10 * (team.rank() + 1)}, gpu.ints(prefix));
          assertWays(team, "allreduce", "staged");
          assertWays(team, "scan", "staged");
        });
  }

  @Test
  void traceShowsTheWay() {
    int ranks = upTo(2);
    try (Warnings log = new Warnings()) {
      run(
          job().set("UCC_COLL_TRACE", "info"),
          ranks,
          (team, gpu) -> {
            assertReduces(team, gpu, ReduceOp.SUM);
            assertReduces(team, gpu, ReduceOp.BOR);
          });
      for (String way : List.of("#1 .* by nccl/.*", "#2 .* by staged-.*")) {
        List<String> lines = log.containing("allreduce");
        assertEquals(
            ranks,
            lines.stream().filter(line -> line.matches("allreduce " + way)).count(),
            lines.toString());
      }
    }
  }

  @Test
  void allIsStagedWithoutNccl() {
    try (Warnings log = new Warnings()) {
      run(
          withoutNccl(),
          3,
          (team, gpu) -> {
            assertReduces(team, gpu, ReduceOp.SUM);
            Buffer all = gpu.of(0, 0, 0);
            team.allgather(gpu.of(team.rank() + 1), all);
            assertArrayEquals(ramp(3, 1), gpu.ints(all));
            assertWays(team, "allreduce", "staged");
            assertWays(team, "allgather", "staged");
          });
      assertEquals(1, log.containing("").size(), log.containing("").toString());
      assertEquals(1, log.containing(NO_LIBRARY).size(), log.containing("").toString());
    }
  }

  @Test
  void excludingNcclStagesWithNoWarning() {
    try (Warnings log = new Warnings()) {
      run(
          job().set("UCC_TLS", "tcp"),
          2,
          (team, gpu) -> {
            assertReduces(team, gpu, ReduceOp.SUM);
            assertWays(team, "allreduce", "staged");
          });
      assertEquals(List.of(), log.containing(""));
    }
  }

  @Test
  void pinnedMemoryIsBoundedWhateverTheSize() {
    long before = Doubles.pinnedBytes();
    int count = 8 << 20;
    run(
        job().set("UCC_TLS", "shm,tcp"),
        2,
        (team, gpu) -> {
          Buffer source = gpu.of(part(team, count));
          Buffer result = gpu.buffer(DataType.INT32, count);
          team.alltoall(source, result);
          team.broadcast(result, 0);
          team.sendReceive(source, 1 - team.rank(), 0, result, 1 - team.rank(), 0);
          team.scan(source, result, ReduceOp.SUM);
          team.allreduce(source, result, ReduceOp.SUM);
          assertArrayEquals(whole(team, count), gpu.ints(result));
          long pinned = Doubles.pinnedBytes() - before;
          assertTrue(pinned < source.byteSize(), "two ranks have pinned " + pinned + " bytes");
        });
  }

  @Test
  void failedCopyFailsTheTeamOnAllRanks() {
    Doubles.fail("cuMemcpyDtoHAsync", 1, 700);
    run(
        job(),
        2,
        (team, gpu) -> {
          Buffer buffer = gpu.of(1, 2);
          UccException failure =
              assertThrows(UccException.class, () -> team.allreduce(buffer, ReduceOp.BOR));
          assertTrue(failure.getMessage().contains("ILLEGAL_ADDRESS"), failure.getMessage());
        });
  }

  @Test
  void badBuffersAreRefusedAndTheTeamGoesOn() {
    run(
        job(),
        upTo(2),
        (team, gpu) -> {
          Buffer good = gpu.of(1, 2);
          Buffer tooLong =
              Buffer.ofDevice(MemoryType.CUDA, good.address(), DataType.INT32, 1 << 28);
          Buffer nowhere = Buffer.ofDevice(MemoryType.CUDA, 4096, DataType.INT32, 2);
          for (Buffer bad : List.of(tooLong, nowhere)) {
            assertThrows(IllegalArgumentException.class, () -> team.allreduce(bad, ReduceOp.SUM));
            assertThrows(IllegalArgumentException.class, () -> team.postSend(bad, 0, 0));
            assertThrows(IllegalArgumentException.class, () -> team.postReceive(bad, 0, 0));
          }
          assertThrows(
              IllegalArgumentException.class,
              () -> team.allreduce(good, Buffer.of(new int[2]), ReduceOp.SUM));
          assertReduces(team, gpu, ReduceOp.SUM);
        });
  }
}
