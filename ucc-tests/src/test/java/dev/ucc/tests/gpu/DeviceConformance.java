package dev.ucc.tests.gpu;

import dev.ucc.kit.MemoryKind;
import dev.ucc.kit.TransportConformance;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** The kit with every buffer on a device. */
abstract class DeviceConformance extends TransportConformance {
  private final DeviceRooms rooms = new DeviceRooms();

  DeviceConformance(String transport) {
    super(transport);
  }

  @Override
  protected List<MemoryKind> memory() {
    return List.of(rooms);
  }

  /** Every type and operator is tried on each team in any case. */
  @Override
  protected int minimumCases() {
    return 1000;
  }

  @AfterEach
  void freeRooms() {
    rooms.close();
  }
}
