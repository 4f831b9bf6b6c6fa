package dev.ucc.tests.gpu;

import dev.ucc.kit.MemoryKind;
import dev.ucc.kit.TransportConformance;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Every shared algorithm keeps all of the host's promises on a device's memory too. */
@OnGpus
class StagedConformanceTest extends TransportConformance {
  private final DeviceRooms rooms = new DeviceRooms();

  StagedConformanceTest() {
    super("tcp");
  }

  @Override
  protected List<MemoryKind> memory() {
    return List.of(rooms);
  }

  @Override
  protected List<Integer> teamSizes() {
    return List.of(1, 3, 4);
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
