package dev.ucc.tools.program;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class CompilerHintsTest {
  /** The JVM ignores a name that matches nothing, so a rename would silently undo a hint. */
  @Test
  void everyHintNamesAMethodThatExists() throws ClassNotFoundException {
    for (String hint : CompilerHints.KEPT_APART) {
      String[] parts = hint.split("::", -1);
      Class<?> holder = Class.forName(parts[0], false, getClass().getClassLoader());
      assertTrue(
          parts[1].equals("*")
              || Arrays.stream(holder.getDeclaredMethods())
                  .anyMatch(method -> method.getName().equals(parts[1])),
          hint);
    }
  }
}
