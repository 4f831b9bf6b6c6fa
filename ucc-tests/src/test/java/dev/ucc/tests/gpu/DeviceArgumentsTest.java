package dev.ucc.tests.gpu;

import static dev.ucc.MemoryType.CUDA;
import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assumeDevices;
import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.cuda.Cuda;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

@OnGpus
class DeviceArgumentsTest {
  private static void assertRefused(String words, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(words), message);
  }

  @Test
  void buffersAndStreamsThatCannotBeMade() {
    assertRefused("host", () -> Buffer.ofDevice(MemoryType.HOST, 8, DataType.INT8, 1));
    assertRefused("address is 0", () -> Buffer.ofDevice(CUDA, 0, DataType.INT8, 1));
    assertRefused("count is -1", () -> Buffer.ofDevice(CUDA, 8, DataType.INT8, -1));
    assertRefused("multiple of 4", () -> Buffer.ofDevice(CUDA, 6, DataType.FLOAT32, 1));
    assertRefused(
        "multiple of 8", () -> Buffer.ofDevice(CUDA, 4, DataType.INT8, 8).as(DataType.INT64));
    assertEquals(12, Buffer.ofDevice(CUDA, 4, DataType.FLOAT32_COMPLEX, 2).slice(1, 1).address());
    assertThrows(IllegalStateException.class, Buffer.ofDevice(CUDA, 8, DataType.INT8, 1)::segment);
    assertRefused("host", () -> DeviceStream.of(MemoryType.HOST, 0));
  }

  @Test
  void badCallsAreRefusedAndTheTeamGoesOn() {
    run(
        job(),
        1,
        (team, gpu) -> {
          Buffer buffer = gpu.of(1, 2, 3);
          DeviceStream stream = Cuda.stream(gpu.stream());
          Collective onHost = Collective.allreduce(Buffer.of(new int[1]), ReduceOp.SUM);
          assertRefused("stream", () -> team.run(onHost.withStream(stream)));
          assertRefused("null", () -> onHost.withStream(null));
          assertRefused(
              "overlap",
              () -> team.allreduce(buffer.slice(0, 2), buffer.slice(1, 2), ReduceOp.SUM));
          Request request = team.post(Collective.allreduce(buffer, ReduceOp.SUM));
          assertRefused("null", () -> request.makeWait(null));
          request.await();
          assertReduces(team, gpu, ReduceOp.SUM);
        });
  }

  @Test
  void buffersAndStreamMustBeOnOneDevice() {
    assumeDevices(2);
    run(
        job(),
        1,
        (team, gpu) -> {
          try (Gpu other = Gpu.apart(1)) {
            Collective sum = Collective.allreduce(gpu.of(1), ReduceOp.SUM);
            assertRefused("stream", () -> team.run(sum.withStream(Cuda.stream(other.stream()))));
            assertRefused("device 1", () -> team.allreduce(gpu.of(1), other.of(1), ReduceOp.SUM));
          }
        });
    if (!Gpus.areReal()) {
      assertEquals("cuEventRecord: the stream is another context's\n", Doubles.takeMisuses());
    }
  }

  @Test
  void listOfBuffersMayBeOnADevice() {
    run(
        job(),
        GpuJobs.upTo(2),
        (team, gpu) -> {
          List<Buffer> buffers = List.of(gpu.of(1, 2), Buffer.of(new int[] {3}), gpu.of(4));
          team.allreduce(buffers, ReduceOp.SUM);
          int n = team.size();
          assertArrayEquals(
              new int[][] {{n, 2 * n}, {3 * n}, {4 * n}},
              buffers.stream().map(gpu::ints).toArray());
        });
  }

  @Test
  void rankWithoutDataInTheFirstCallTakesItsCurrentDevice() {
    assumeDevices(2);
    run(
        job(),
        2,
        (team, gpu) -> {
          gpu.makeCurrent();
          Buffer cell = gpu.of(7);
          Buffer all = gpu.of(0);
          team.gatherv(
              cell.slice(0, 1 - team.rank()),
              team.rank() == 0 ? all : null,
              team.rank() == 0 ? new long[] {1, 0} : null,
              0);
          assertReduces(team, gpu, ReduceOp.SUM);
          GpuJobs.assertWays(team, "allreduce", "nccl");
        });
  }
}
