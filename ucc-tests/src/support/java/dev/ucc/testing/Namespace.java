package dev.ucc.testing;

import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The namespaces of a process, which stand for a host. They include a network of their own. */
public final class Namespace implements AutoCloseable {
  private final ProcessHandle holder;
  private final List<String> kinds;

  private Namespace(ProcessHandle holder, List<String> kinds) throws IOException {
    // A script must never change the machine's own network.
    assertNotEquals(
        Files.readSymbolicLink(Path.of("/proc/self/ns/net")),
        Files.readSymbolicLink(Path.of("/proc/" + holder.pid() + "/ns/net")));
    this.holder = holder;
    this.kinds = kinds;
  }

  /** Skips the test unless a script can run in new namespaces, given by options of unshare. */
  public static void assumeAllowed(String options, String script) {
    assumeTrue(
        Subprocess.succeeds("unshare " + options + " sh -ec \"$0\"", script),
        "this machine refuses unshare " + options);
  }

  /** Returns the network of a process that already runs in one of its own. */
  public static Namespace networkOf(long pid) throws IOException {
    return new Namespace(ProcessHandle.of(pid).orElseThrow(), List.of("--net"));
  }

  /**
   * Makes namespaces that last until they are closed, or this JVM ends.
   *
   * @param unshare the words that make them
   * @param kinds the options with which nsenter joins them
   * @param setUp a script that runs in them first, with its arguments
   */
  public static Namespace create(
      List<String> unshare, List<String> kinds, String setUp, List<String> arguments)
      throws IOException {
    List<String> shell = List.of("sh", "-ec", setUp + "\necho ready; exec cat", "sh");
    Process holder =
        Subprocess.builder(Subprocess.concat(unshare, shell, arguments))
            .redirectErrorStream(true)
            .start();
    String answer = holder.inputReader().readLine();
    if (!"ready".equals(answer)) {
      holder.destroyForcibly();
      throw new IOException("namespaces cannot be made here: " + answer);
    }
    return new Namespace(holder.toHandle(), kinds);
  }

  public long pid() {
    return holder.pid();
  }

  /** Returns the words that run a command here. */
  public List<String> enter(String... command) {
    return Subprocess.concat(List.of("nsenter", "--target", "" + pid()), kinds, List.of(command));
  }

  /** Runs a script here, which must succeed. */
  public void sh(String script) {
    Subprocess.output(enter("sh", "-ec", script));
  }

  /** Kills the process that holds them. */
  @Override
  public void close() {
    holder.destroyForcibly();
  }
}
