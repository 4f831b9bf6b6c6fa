package com.example.uds;

import dev.ucc.kit.TransportConformance;

class UdsConformanceTest extends TransportConformance {
  UdsConformanceTest() {
    super("uds");
  }
}
