package dev.ucc.tests.conformance;

import dev.ucc.kit.TransportConformance;
import java.util.List;

/** Every rule and algorithm, on fewer teams and cases than {@link ShmConformanceTest}. */
class ShmShortConformanceTest extends TransportConformance {
  ShmShortConformanceTest() {
    super("shm");
  }

  @Override
  protected List<Integer> teamSizes() {
    return List.of(2, 3);
  }

  @Override
  protected int minimumCases() {
    return 0;
  }
}
