package dev.ucc.tests.conformance;

import dev.ucc.kit.TransportConformance;

class ShmConformanceTest extends TransportConformance {
  ShmConformanceTest() {
    super("shm");
  }
}
