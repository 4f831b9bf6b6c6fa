package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.Buffer;
import dev.ucc.cuda.AllToOne;
import dev.ucc.cuda.AllToOne.Target;
import dev.ucc.cuda.Cuda;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Four devices, each with a stream, and no context current. Where there are fewer devices, the
 * numbers wrap around.
 */
@OnGpus
abstract class AllToOneRig {
  static final int UNWRITTEN = -1;

  private final List<Gpu> gpus = new ArrayList<>();
  private final List<CUstream> streams = new ArrayList<>();

  AllToOne gatherer;

  @BeforeEach
  void openDevices() {
    for (int device = 0; device < Math.min(4, Gpu.count()); device++) {
      gpus.add(Gpu.apart(device));
      streams.add(gpus.getLast().stream());
    }
    gatherer = new AllToOne();
  }

  @AfterEach
  void closeDevices() {
    gatherer.close();
    finishAll();
    gpus.reversed().forEach(Gpu::close);
  }

  void needDevices(int count) {
    assumeTrue(gpus.size() >= count, "this needs " + count + " GPUs");
  }

  Gpu gpu(int device) {
    return gpus.get(device % gpus.size());
  }

  CUstream stream(int device) {
    return streams.get(device % gpus.size());
  }

  /** Returns a target with the streams of all the devices. */
  Target target(int device) {
    Target target = Target.device(device % gpus.size());
    for (int each = 0; each < gpus.size(); each++) {
      target = target.withStream(each, Cuda.stream(stream(each)));
    }
    return target;
  }

  Buffer counting(int device, int first, int count) {
    return gpu(device).of(IntStream.range(first, first + count).toArray());
  }

  Buffer blank(int device, int count) {
    return gpu(device).of(IntStream.range(0, count).map(_ -> UNWRITTEN).toArray());
  }

  /** Returns what a buffer holds once its device's stream, and no other, is done. */
  int[] result(int device, Buffer buffer) {
    gpu(device).finish(stream(device));
    return gpu(device).ints(buffer);
  }

  /** Enqueues a copy on a device's stream. */
  void copy(int device, Buffer to, Buffer from) {
    gpu(device).copy(to, from, stream(device));
  }

  void finishAll() {
    for (int device = 0; device < gpus.size(); device++) {
      gpu(device).finish(stream(device));
    }
  }

  static long hostWaits() {
    return Stream.of(
            "cuCtxSynchronize",
            "cuStreamSynchronize",
            "cuEventSynchronize",
            "cuStreamQuery",
            "cuEventQuery",
            "cuMemcpyDtoH",
            "cuMemcpyHtoD")
        .mapToLong(Doubles::calls)
        .sum();
  }
}
