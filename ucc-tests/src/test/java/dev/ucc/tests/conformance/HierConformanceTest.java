package dev.ucc.tests.conformance;

import dev.ucc.kit.HierarchyConformance;

class HierConformanceTest extends HierarchyConformance {
  HierConformanceTest() {
    super("shm", "tcp");
  }
}
