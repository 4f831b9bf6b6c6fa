package dev.ucc.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Starts the processes of every module's tests, with none of the user's settings. */
public final class Subprocess {
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  public static final String CLASS_PATH = System.getProperty("java.class.path");

  /** Flags for a JVM that starts soon, and leaves no file if it is killed. */
  public static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");

  private static final String PATH = System.getenv("PATH") + ":/usr/sbin:/sbin";
  private static final Duration USUAL_LIMIT = Duration.ofMinutes(2);

  private Subprocess() {}

  /** Returns the command that runs a main class on the tests' class path. */
  public static List<String> java(List<String> flags, Class<?> main, String... arguments) {
    return concat(
        List.of(JAVA), flags, List.of("-cp", CLASS_PATH, main.getName()), List.of(arguments));
  }

  @SafeVarargs
  public static List<String> concat(List<String> first, List<String>... rest) {
    List<String> all = new ArrayList<>(first);
    for (List<String> words : rest) {
      all.addAll(words);
    }
    return all;
  }

  public static ProcessBuilder builder(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("UCC_.*|CLASSPATH|.*JAVA.*OPTIONS"));
    builder.environment().put("PATH", PATH);
    return builder;
  }

  /** Returns the output and errors of a command, which must succeed within two minutes. */
  public static String output(List<String> command) {
    return output(builder(command), USUAL_LIMIT);
  }

  /** Returns the output and errors of a process, which must succeed in time. */
  public static String output(ProcessBuilder builder, Duration limit) {
    try {
      Path log = Files.createTempFile("subprocess", ".log");
      Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      try {
        boolean ended = process.waitFor(limit);
        String output = new String(Files.readAllBytes(log), UTF_8);
        assertTrue(ended, () -> "it still runs after " + limit.toSeconds() + " s: " + output);
        assertEquals(0, process.exitValue(), () -> builder.command().getLast() + ": " + output);
        return output;
      } finally {
        kill(process);
        Files.delete(log);
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns whether a shell script ends with status 0. */
  public static boolean succeeds(String script, String... arguments) {
    try {
      return builder(concat(List.of("sh", "-ec", script), List.of(arguments)))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a signal, such as {@code STOP}, and returns whether the process was there. */
  public static boolean signal(String name, long pid) {
    return succeeds("kill -" + name + " " + pid);
  }

  /** Kills a process and its descendants. */
  public static void kill(Process process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  /** Skips the test if a program is missing, or fails it under {@code TEST_REQUIRE_TOOLS}. */
  public static void require(String... programs) {
    for (String program : programs) {
      if (Stream.of(PATH.split(":", -1))
          .noneMatch(folder -> Files.isExecutable(Path.of(folder).resolve(program)))) {
        assertNull(System.getenv("TEST_REQUIRE_TOOLS"), program + " is missing");
        abort(program + " is missing");
      }
    }
  }
}
