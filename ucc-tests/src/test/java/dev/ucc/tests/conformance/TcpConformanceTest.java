package dev.ucc.tests.conformance;

import dev.ucc.kit.TransportConformance;
import org.junit.jupiter.api.Tag;

@Tag("long")
class TcpConformanceTest extends TransportConformance {
  TcpConformanceTest() {
    super("tcp");
  }
}
