package dev.ucc.tests.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs a test's program in a JVM of its own, with the tests' class path. */
final class ChildJvm {
  private ChildJvm() {}

  /** Asserts that the program ends in time, and without an exception. */
  static void run(Duration limit, List<String> flags, Class<?> program, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName()));
    command.addAll(List.of(arguments));
    Path log = Files.createTempFile("child-jvm", ".log");
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> name.matches("UCC_.*|.*JAVA.*OPTIONS"));
    Process child = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = child.waitFor(limit);
      String output = Files.readString(log);
      assertTrue(ended, () -> "it still runs after " + limit.toSeconds() + " s: " + output);
      assertEquals(0, child.exitValue(), output);
    } finally {
      child.destroyForcibly();
      Files.delete(log);
    }
  }
}
