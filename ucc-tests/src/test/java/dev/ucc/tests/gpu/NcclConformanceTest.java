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
    return IntStream.rangeClosed(1, GpuJobs.upTo(8)).boxed().toList();
  }
}
