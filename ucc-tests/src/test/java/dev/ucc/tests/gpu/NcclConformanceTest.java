package dev.ucc.tests.gpu;

import dev.ucc.Ucc;
import dev.ucc.kit.MemoryKind;
import dev.ucc.kit.TransportConformance;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

@OnGpus
class NcclConformanceTest extends TransportConformance {
  private final DeviceRooms rooms = new DeviceRooms();

  NcclConformanceTest() {
    super("nccl");
  }

  @Override
  protected void configure(Ucc.Builder job) {
    GpuJobs.configure(job);
  }

  @Override
  protected List<MemoryKind> memory() {
    return List.of(rooms);
  }

  @Override
  protected List<String> companions() {
    return List.of("shm", "tcp");
  }

  @Override
  protected List<Integer> teamSizes() {
    return IntStream.rangeClosed(1, GpuJobs.upTo(8)).boxed().toList();
  }

  @Override
  protected int minimumCases() {
    return 1000;
  }

  @AfterEach
  void freeRooms() {
    rooms.close();
  }
}
