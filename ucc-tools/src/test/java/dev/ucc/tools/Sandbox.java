package dev.ucc.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.testing.Subprocess;
import dev.ucc.tools.Run.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A folder in which a test runs real commands, and which holds every file that they make. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // Pipes ignore interrupts.
abstract class Sandbox {
  static final String JAVA = Subprocess.JAVA;

  /** What the scripts put on the class path: no test, and no test's library. */
  private static final String PRODUCT =
      Stream.of(System.getProperty("java.class.path").split(":", -1))
          .filter(entry -> !entry.isEmpty())
          .filter(entry -> !entry.matches(".*/(test-classes|(junit|jqwik|opentest4j)[^/]*\\.jar)"))
          .collect(joining(":"));

  @TempDir Path folder;

  final Map<String, String> environment = new HashMap<>();
  private final List<Process> started = new ArrayList<>();

  @BeforeEach
  void keepFilesInTheFolder() throws IOException {
    folder = folder.toRealPath();
    environment.put("XDG_CACHE_HOME", folder.resolve("cache").toString());
    environment.put("XDG_STATE_HOME", folder.resolve("state").toString());
    environment.put("TMPDIR", Files.createDirectory(folder.resolve("tmp")).toString());
    environment.put("UCC_TL_SHM_DIR", Files.createDirectory(folder.resolve("sh m")).toString());
  }

  @AfterEach
  void endWhatIsLeft() {
    started.forEach(Subprocess::kill);
  }

  /** Returns the command that runs a main class as the scripts would. */
  static List<String> tool(Class<?> mainClass, String... arguments) {
    return Subprocess.concat(
        List.of(JAVA),
        Subprocess.QUICK_START,
        List.of("-cp", PRODUCT, mainClass.getName()),
        List.of(arguments));
  }

  static List<String> join(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  Run start(List<String> command) throws IOException {
    Path errorFile = folder.resolve("stderr-" + started.size());
    ProcessBuilder builder =
        Subprocess.builder(command).directory(folder.toFile()).redirectError(errorFile.toFile());
    builder.environment().putAll(environment);
    started.add(builder.start());
    return new Run(started.getLast(), errorFile);
  }

  Result run(String... command) throws Exception {
    return start(List.of(command)).finish();
  }

  Run startUccrun(String... arguments) throws IOException {
    return start(tool(UccrunCommand.class, arguments));
  }

  Result uccrun(String... arguments) throws Exception {
    return startUccrun(arguments).finish();
  }

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  List<String> filesIn(String name) {
    return Stream.of(folder.resolve(name).toFile().list()).sorted().toList();
  }

  /** A zombie has ended, though {@link ProcessHandle#isAlive} says otherwise. */
  static boolean isRunning(String pid) {
    try {
      return !Files.readString(Path.of("/proc", pid, "stat"), ISO_8859_1).contains(") Z ");
    } catch (IOException _) {
      return false;
    }
  }

  /** Waits for what another process brings about. */
  static void await(String what, Callable<Boolean> condition) throws Exception {
    long startNanos = System.nanoTime();
    while (!condition.call()) {
      assertTrue(System.nanoTime() - startNanos < Duration.ofSeconds(30).toNanos(), what);
      Thread.sleep(10);
    }
  }
}
