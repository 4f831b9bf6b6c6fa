package dev.ucc.tests.conformance;

import dev.ucc.kit.TransportConformance;
import java.util.List;

/** Every rule and algorithm, on fewer teams and cases than {@link TcpConformanceTest}. */
class TcpShortConformanceTest extends TransportConformance {
  TcpShortConformanceTest() {
    super("tcp");
  }

  @Override
  protected List<Integer> teamSizes() {
    return List.of(3);
  }

  @Override
  protected int minimumCases() {
    return 0;
  }
}
