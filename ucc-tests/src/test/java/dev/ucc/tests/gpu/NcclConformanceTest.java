package dev.ucc.tests.gpu;

import dev.ucc.Ucc;
import java.util.List;
import java.util.stream.IntStream;

@OnGpus
class NcclConformanceTest extends DeviceConformance {
  NcclConformanceTest() {
    super("nccl");
  }

  @Override
  protected void configure(Ucc.Builder job) {
    GpuJobs.configure(job);
  }

  @Override
  protected List<String> companions() {
    return List.of("shm", "tcp");
  }

  @Override
  protected List<Integer> teamSizes() {
    // Each team of real GPUs takes seconds to start.
    int most = GpuJobs.upTo(8);
    return IntStream.rangeClosed(Gpus.areReal() ? most : 1, most).boxed().toList();
  }
}
