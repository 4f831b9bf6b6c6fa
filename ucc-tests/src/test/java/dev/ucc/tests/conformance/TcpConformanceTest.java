package dev.ucc.tests.conformance;

import dev.ucc.kit.TransportConformance;

class TcpConformanceTest extends TransportConformance {
  TcpConformanceTest() {
    super("tcp");
  }
}
