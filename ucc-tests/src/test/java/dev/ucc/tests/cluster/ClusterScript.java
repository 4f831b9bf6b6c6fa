package dev.ucc.tests.cluster;

import static dev.ucc.testing.Subprocess.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.testing.Subprocess;
import dev.ucc.tests.launch.Processes;
import dev.ucc.tests.soak.Outcome;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/**
 * Runs a shell script after {@code sandbox.sh}, with a network, mounts and processes of its own.
 * Whatever it starts ends with it.
 */
@Tag("long")
public abstract class ClusterScript extends Processes {
  static final boolean ROOT = System.getProperty("user.name").equals("root");
  protected static final String MPIRUN = home("TEST_OPENMPI_HOME", "/opt/openmpi") + "/bin/mpirun";
  static final String MPIEXEC = home("TEST_MPICH_HOME", "/opt/mpich") + "/bin/mpiexec";

  private static String home(String variable, String usual) {
    return System.getenv().getOrDefault(variable, usual);
  }

  @Override
  protected Map<String, String> environment() {
    String classes =
        Stream.of(System.getProperty("java.class.path").split(":", -1))
            .filter(entry -> entry.matches(".*/(target/[^/]+|(picocli|gson)-[^/]+\\.jar)"))
            .filter(entry -> !entry.contains("/tl-nccl/"))
            .collect(Collectors.joining(":"));
    return Map.of(
        "TEST_JAVA", Subprocess.JAVA,
        "TEST_CLASSES", classes,
        "EXAMPLES", Path.of("../examples").toAbsolutePath().toString(),
        "MPIRUN", MPIRUN,
        "MPIEXEC", MPIEXEC);
  }

  /** Returns the output of a script that must succeed, and leave no meeting's files behind. */
  protected List<String> sh(String script) throws Exception {
    require("unshare", "nsenter", "ip", "hostname");
    assumeTrue(
        run(unshared(
                    "mount -t tmpfs none /run && ip link add hub type bridge && ip link add near type veth peer name far"))
                .status()
            == 0,
        "namespaces cannot be made here");
    try (InputStream start = ClusterScript.class.getResourceAsStream("sandbox.sh")) {
      String end =
          "\nif find . -name 'ucc-meeting*' -o -name 'ucc-probe*' | grep .; then exit 1; fi";
      Outcome outcome = run(unshared(new String(start.readAllBytes(), UTF_8) + script + end));
      assertEquals(0, outcome.status(), outcome::toString);
      return outcome.out();
    }
  }

  private static List<String> unshared(String script) {
    List<String> command = new ArrayList<>(List.of("unshare", "--net", "--uts", "--pid"));
    if (!ROOT) {
      command.add("--map-root-user");
    }
    command.addAll(List.of("--mount-proc", "--kill-child", "bash", "-c", script));
    return command;
  }

  /** Returns what a job of {@link Sum} prints. */
  static Stream<String> job(int size, int perHost, int argument) {
    return IntStream.range(0, size)
        .mapToObj(
            rank -> "rank %d of %d, %d here: %d.0".formatted(rank, size, perHost, size * argument));
  }

  @SafeVarargs
  static void assertJobs(List<String> out, Stream<String>... jobs) {
    List<String> expected = new ArrayList<>();
    for (Stream<String> job : jobs) {
      job.forEach(expected::add);
    }
    assertEquals(
        expected.stream().sorted().toList(),
        out.stream().filter(line -> line.startsWith("rank ")).sorted().toList(),
        out::toString);
  }

  static void assertSays(List<String> out, String words) {
    assertTrue(out.toString().contains(words), "no '" + words + "' in: " + out);
  }
}
