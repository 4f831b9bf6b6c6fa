package dev.ucc.tests.conformance;

import dev.ucc.kit.HierarchyConformance;
import org.junit.jupiter.api.Tag;

@Tag("long")
class HierConformanceTest extends HierarchyConformance {
  HierConformanceTest() {
    super("shm", "tcp");
  }
}
