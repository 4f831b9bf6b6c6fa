package dev.ucc.tools.program;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class ClassArchiveTest {
  private static final long GIB = 1 << 30;

  @Test
  void ordinaryOptionsGetTheArchive() {
    for (String options : List.of("", "   ", "-Da=b -ea -Xmx2g", "-Xms512m -Xss4m")) {
      assertTrue(ClassArchive.options("a", GIB, options).contains("-XX:SharedArchiveFile=a"));
    }
    assertTrue(ClassArchive.options("a", 99 * GIB, "-Xmx8g").contains("-XX:SharedArchiveFile=a"));
  }

  @Test
  void whatMayClashWithItDoesNot() {
    for (String options : List.of("-XX:AOTCache=x", "-ea -XX:+UseZGC", "-Xmx40g", "@file")) {
      assertEquals(List.of(), ClassArchive.options("a", GIB, options), options);
    }
    assertEquals(List.of(), ClassArchive.options("a", 40 * GIB, ""));
    assertEquals(List.of(), ClassArchive.options(null, GIB, ""));
  }
}
