package dev.ucc.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.cuda.Cuda;
import dev.ucc.managed.Manager;
import dev.ucc.training.DataParallel;
import dev.ucc.training.ReplicaMismatchException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Data-parallel training on device buffers. */
@OnGpus
class DeviceTrainingTest {
  private static Buffer on(Gpu gpu, float... values) {
    return gpu.copyOf(Buffer.of(values));
  }

  private static float[] read(Gpu gpu, Buffer buffer) {
    return gpu.read(buffer.address(), buffer.byteSize()).toArray(JAVA_FLOAT);
  }

  private static void write(Gpu gpu, Buffer buffer, float... values) {
    gpu.write(buffer.address(), MemorySegment.ofArray(values));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void evenAndUnevenStepsAreAveragedAndDriftIsFound(boolean compressed) {
    GpuJobs.run(
        GpuJobs.job(),
        2,
        (team, gpu) -> {
          int own = 4 + 4 * team.rank();
          Buffer value = on(gpu, own, 1);
          Buffer gradient = on(gpu, 0, 0);
          Buffer mean = on(gpu, 0);
          DataParallel.Builder builder =
              DataParallel.builder().parameter("w", value, gradient).statistic("mean", mean).stream(
                  Cuda.stream(gpu.stream()));
          try (DataParallel training = (compressed ? builder.bfloat16() : builder).build(team)) {
            assertArrayEquals(new float[] {4, 1}, read(gpu, value));
            for (int step = 0; step < 2; step++) {
              training.startStep();
              training.addSamples(1 + 2 * step * team.rank());
              write(gpu, gradient, own, -own);
              write(gpu, mean, own);
              training.ready("w");
              assertTrue(training.finishStep());
              assertArrayEquals(new float[] {6 + step, -6 - step}, read(gpu, gradient));
              assertArrayEquals(new float[] {6 + step}, read(gpu, mean));
            }
            write(gpu, value, own, 1);
            assertThrows(ReplicaMismatchException.class, training::startStep);
          }
        });
  }

  @Test
  void aCheckpointIsSavedFromTheDeviceAndLoadedOntoIt(@TempDir Path folder) {
    Manager.Builder manager = Manager.builder().checkpoints(folder, 1);
    manager.set("UCC_TL_NCCL_LIBRARY", GpuJobs.NO_LIBRARY);
    try (Gpu gpu = Gpu.apart(0)) {
      for (int run = 1; run <= 2; run++) {
        Buffer value = on(gpu, 0);
        try (DataParallel training =
            DataParallel.builder().parameter("w", value, on(gpu, 1)).build(manager)) {
          while (training.step() < 2L * run) {
            training.startStep();
            training.addSamples(1);
            assertTrue(training.finishStep());
            write(gpu, value, read(gpu, value)[0] + 1);
          }
        }
        assertArrayEquals(new float[] {2 * run}, read(gpu, value));
      }
    }
  }
}
