package dev.ucc.tests.failure;

import static dev.ucc.tests.soak.SoakRankJob.succeed;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.tests.soak.SoakProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the system's tools for namespaces. */
final class Commands {
  private Commands() {}

  /** Skips the test unless a script can run in new namespaces, given by options of unshare. */
  static void assumeAllowed(String options, String script) throws Exception {
    Process trial = start("sh", "-c", "unshare " + options + " sh -ec \"$0\"", script);
    List<String> output = trial.inputReader().readAllLines();
    assumeTrue(trial.waitFor() == 0, "this machine refuses unshare " + options + ": " + output);
  }

  /** Runs a script in the network namespace that a puppet was started in. */
  static void inNetworkOf(SoakProcess host, String script) throws Exception {
    succeed(List.of(host.ask("", "cpu"))); // Only a running JVM shows that unshare has acted.
    assertNotEquals(
        Files.readSymbolicLink(Path.of("/proc/self/ns/net")),
        Files.readSymbolicLink(Path.of("/proc/" + host.pid() + "/ns/net")));
    Process process = start("nsenter", "-t", "" + host.pid(), "-n", "sh", "-ec", script);
    List<String> output = process.inputReader().readAllLines();
    assertEquals(0, process.waitFor(), script + ": " + output);
  }

  private static Process start(String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().merge("PATH", ":/usr/sbin:/sbin", String::concat);
    return builder.start();
  }
}
