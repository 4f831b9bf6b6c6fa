package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assertWays;
import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DeviceStream;
import dev.ucc.Plan;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.cuda.AllToOne;
import dev.ucc.cuda.Cuda;
import java.util.List;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No call joins or spoils the capture of a CUDA graph. */
@OnGpus
class CaptureTest {
  private static void assertRefused(Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains("is capturing a CUDA graph"), message);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCapturingStreamIsRefusedAndTheTeamGoesOn(boolean isDefault) {
    run(
        job(),
        1,
        (team, gpu) -> {
          CUstream stream = isDefault ? gpu.blockingStream() : gpu.stream();
          Buffer buffer = gpu.of(7);
          Collective sum = Collective.allreduce(buffer, ReduceOp.SUM);
          Collective call = isDefault ? sum : sum.withStream(Cuda.stream(stream));
          Plan plan = team.prepare(call);
          gpu.capture(
              stream,
              () -> {
                assertRefused(() -> team.run(call));
                assertRefused(plan::post);
                if (isDefault) {
                  assertRefused(() -> team.send(buffer, 0, 0));
                }
              });
          plan.run();
          assertReduces(team, gpu, ReduceOp.SUM);
        });
  }

  @Test
  void aCapturingStreamCannotWaitForACall() {
    run(
        job(),
        1,
        (team, gpu) -> {
          assertReduces(team, gpu, ReduceOp.SUM);
          CUstream held = gpu.stream();
          CUstream capturing = gpu.stream();
          Collective call =
              Collective.allreduce(gpu.of(7), ReduceOp.SUM).withStream(Cuda.stream(held));
          Request request;
          try (Gate _ = gpu.hold(held)) {
            request = team.post(call);
            gpu.capture(
                capturing, () -> assertRefused(() -> request.makeWait(Cuda.stream(capturing))));
          }
          request.await();
        });
  }

  /** These poll events and allocate, on this thread and on the library's. */
  @Test
  void callsOnAnotherStreamLeaveACaptureWhole() {
    run(
        job(),
        1,
        (team, gpu) -> {
          assertReduces(team, gpu, ReduceOp.SUM);
          DeviceStream other = Cuda.stream(gpu.stream());
          Buffer source = gpu.of(7);
          Buffer results = gpu.of(0, 0);
          gpu.capture(
              gpu.stream(),
              () -> {
                team.run(
                    Collective.allreduce(source, results.slice(0, 1), ReduceOp.SUM)
                        .withStream(other));
                team.run(
                    Collective.allreduce(source, results.slice(1, 1), ReduceOp.BOR)
                        .withStream(other));
              });
          assertArrayEquals(new int[] {7, 7}, gpu.ints(results));
          assertWays(team, "allreduce", "nccl", "staged");
        });
  }

  @Test
  void allToOneRefusesACapturingStream() {
    try (Gpu gpu = Gpu.apart(0);
        AllToOne gatherer = new AllToOne()) {
      CUstream stream = gpu.stream();
      List<Buffer> inputs = List.of(gpu.of(1));
      List<Buffer> outputs = List.of(gpu.of(0));
      AllToOne.Target target = AllToOne.Target.device(0).withStream(0, Cuda.stream(stream));
      gpu.capture(stream, () -> assertRefused(() -> gatherer.allToOne(inputs, outputs, target)));
    }
  }
}
