package dev.ucc.tests.networks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.ucc.testing.Subprocess;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Runs the kit, the failure tests and a soak on each {@link TestNetwork}, in a JVM of its own,
 * since a process can load only one UCX and reads its variables once.
 */
@Tag("long")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class NetworksTest {
  static final String CONDA_UCX =
      System.getenv().getOrDefault("TEST_UCX_HOME", "/opt/ucx") + "/lib/libucp.so.0";
  static final String DEBIAN_UCX =
      "/usr/lib/%s-linux-gnu/libucp.so.0"
          .formatted(System.getProperty("os.arch").replace("amd64", "x86_64"));

  private static final List<String> SUITES =
      List.of(
          "networks.NetworkConformance",
          "failure.ClosingTest",
          "failure.DeadlineTest",
          "failure.DeathTest",
          "failure.FreezeTest",
          "failure.LastCallsTest",
          "failure.MismatchTest",
          "failure.ShrinkTest",
          "soak.SoakTest");

  /** Runs test classes, and fails unless each has tests and all pass. */
  static void main(String[] suites) {
    boolean passed = true;
    for (String suite : suites) {
      var listener = new SummaryGeneratingListener();
      var request =
          LauncherDiscoveryRequestBuilder.request()
              .selectors(selectClass("dev.ucc.tests." + suite));
      LauncherFactory.create().execute(request.build(), listener);
      var summary = listener.getSummary();
      summary.printFailuresTo(new PrintWriter(System.out, true, UTF_8), 12);
      long millis = summary.getTimeFinished() - summary.getTimeStarted();
      IO.println(suite + ": " + summary.getTestsSucceededCount() + " passed in " + millis + " ms");
      passed &= summary.getTestsSucceededCount() > 0 && summary.getTotalFailureCount() == 0;
    }
    System.exit(passed ? 0 : 1);
  }

  static void require(String library) {
    if (!Files.exists(Path.of(library))) {
      assertNull(System.getenv("TEST_REQUIRE_TOOLS"), library + " is missing");
      Assumptions.abort(library + " is missing");
    }
  }

  private static String run(Map<String, String> variables, List<String> suites) {
    List<String> flags = List.of("--enable-native-access=ALL-UNNAMED", "-XX:-UsePerfData");
    var builder =
        Subprocess.builder(
            Subprocess.java(flags, NetworksTest.class, suites.toArray(String[]::new)));
    builder.environment().putAll(variables);
    return Subprocess.output(builder, Duration.ofMinutes(14));
  }

  @Test
  void encrypted() {
    run(Map.of("TEST_NETWORK", "encrypted"), SUITES);
  }

  @ParameterizedTest
  @CsvSource({"true, tcp", "true, sm", "false, tcp", "false, sm"})
  void ucx(boolean fromConda, String paths) {
    String library = fromConda ? CONDA_UCX : DEBIAN_UCX;
    require(library);
    run(
        Map.of(
            "TEST_NETWORK",
            "ucx",
            "TEST_UCX_LIBRARY",
            library,
            "UCX_TLS",
            paths + ",self",
            "UCX_NET_DEVICES",
            "lo"),
        Subprocess.concat(SUITES, List.of("networks.UcxFaults")));
  }
}
