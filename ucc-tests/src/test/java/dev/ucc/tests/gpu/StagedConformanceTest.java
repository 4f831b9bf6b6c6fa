package dev.ucc.tests.gpu;

import java.util.List;

/** Every shared algorithm keeps all of the host's promises on a device's memory too. */
@OnGpus
class StagedConformanceTest extends DeviceConformance {
  StagedConformanceTest() {
    super("tcp");
  }

  @Override
  protected List<Integer> teamSizes() {
    return Gpus.areReal() ? List.of(3) : List.of(1, 3, 4);
  }
}
