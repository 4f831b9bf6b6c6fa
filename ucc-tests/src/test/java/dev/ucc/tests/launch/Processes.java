package dev.ucc.tests.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.testing.Subprocess;
import dev.ucc.tools.UccrunCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Starts real JVMs for a test, with none of the user's settings, and ends those that are left. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // Pipes ignore interrupts.
public abstract class Processes {
  static final String JAVA = Subprocess.JAVA;
  static final String LIBRARY =
      entries("(ucc-api|managed|training|mpi|mpi-core|tl-[a-z]+)/target/[^/]+|jcuda-[^/]+\\.jar")
          + ":"
          + Path.of("../extensions/mpj/target/classes").toAbsolutePath().normalize();
  static final String PROGRAMS = entries("ucc-tests/target/test-classes");
  private static final String TOOLS = entries("ucc-tools/target/[^/]+|(picocli|gson)-[^/]+\\.jar");

  public record Outcome(int status, List<String> out, String err) {
    /** Returns the output, having checked that the process succeeded without a word of error. */
    public List<String> cleanOut() {
      assertEquals(new Outcome(0, out, ""), this);
      return out;
    }

    public void assertFailed(String words) {
      assertNotEquals(0, status);
      assertTrue(err.contains(words), "no '" + words + "' in: " + err);
    }
  }

  @TempDir Path folder;

  private final List<Process> started = new ArrayList<>();

  static String entries(String pattern) {
    return Stream.of(System.getProperty("java.class.path").split(":", -1))
        .filter(entry -> entry.matches(".*/(" + pattern + ")"))
        .collect(joining(":"));
  }

  /** Returns the command that launches a job. */
  protected static List<String> uccrun(int ranks, String... arguments) {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", LIBRARY + ":" + TOOLS, UccrunCommand.class.getName()));
    command.addAll(List.of("-n", Integer.toString(ranks), "-cp", PROGRAMS));
    command.addAll(List.of(arguments));
    return command;
  }

  /** As {@link #uccrun}, for a program that is a command and so takes no class path. */
  static List<String> uccrunCommand(int ranks, String... arguments) {
    List<String> command = uccrun(ranks, arguments);
    command.subList(command.indexOf(PROGRAMS) - 1, command.indexOf(PROGRAMS) + 1).clear();
    return command;
  }

  /** Returns more variables for every process. */
  protected Map<String, String> environment() {
    return Map.of();
  }

  Process start(List<String> command) throws IOException {
    ProcessBuilder builder =
        Subprocess.builder(command)
            .directory(folder.toFile())
            .redirectError(errorFile(started.size()).toFile());

    builder.environment().putAll(environment());
    builder.environment().put("HOME", folder.toString());
    builder
        .environment()
        .put("XDG_CACHE_HOME", Path.of("target/cache").toAbsolutePath().toString());
    started.add(builder.start());
    return started.getLast();
  }

  /** Ends a process's input, and waits for it to exit. */
  Outcome finish(Process process) throws Exception {
    process.getOutputStream().close();
    List<String> out = process.inputReader(UTF_8).readAllLines();
    return new Outcome(
        process.waitFor(), out, Files.readString(errorFile(started.indexOf(process))));
  }

  protected Outcome run(List<String> command) throws Exception {
    return finish(start(command));
  }

  private Path errorFile(int index) {
    return folder.resolve("stderr-" + index);
  }

  @AfterEach
  void endWhatIsLeft() {
    // The launcher's watchdog ends the ranks, and removes their files.
    started.forEach(Process::destroyForcibly);
  }
}
