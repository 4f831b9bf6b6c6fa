package dev.ucc.tests.soak;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A short soak. */
@Tag("long")
class SoakTest {
  @Test
  void everyFaultEndsAsItShould() throws Exception {
    try (Soak soak = new Soak()) {
      assertEquals(List.of(), soak.run(2, 7, _ -> {}));
    }
  }
}
