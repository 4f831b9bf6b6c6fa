package dev.ucc.tests.conformance;

import dev.ucc.kit.TransportConformance;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** The core gives a transport that only moves tagged messages all that the kit asks for. */
@Tag("long")
class QueueConformanceTest extends TransportConformance {
  QueueConformanceTest() {
    super(new QueueTransport(QueueTransport.Fault.NONE));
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
