package dev.ucc.tests.training;

import dev.ucc.testing.Namespace;
import dev.ucc.testing.Subprocess;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A network namespace for each seat and one for the lighthouse, on one bridge. Each lasts as long
 * as a process that waits for this JVM's pipe to close.
 */
final class Network implements AutoCloseable {
  /** The lighthouse's number, after the seats'. */
  static final int HUB = TrainingJob.SEATS;

  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private final Namespace[] holders = new Namespace[HUB + 1];

  /** Throws if namespaces cannot be made here. */
  Network() throws IOException {
    try {
      holders[HUB] = hold(ROOT ? List.of("unshare") : List.of("unshare", "--map-root-user"));
      sh(HUB, "ip link add eth0 type bridge; " + setUp(HUB));
      for (int seat = 0; seat < HUB; seat++) {
        holders[seat] = hold(Stream.concat(enter(HUB).stream(), Stream.of("unshare")).toList());
        sh(
            HUB,
            "ip link add to%d master eth0 up type veth peer name eth0 netns %d"
                .formatted(seat, holders[seat].pid()));
        sh(seat, setUp(seat));
      }
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  private static String setUp(int host) {
    return "ip link set lo up; ip link set eth0 address 02:00:00:00:00:0%d up; ip address add %s/24 dev eth0"
        .formatted(host + 1, address(host));
  }

  static String address(int host) {
    return "10.8.0." + (host + 1);
  }

  private static Namespace hold(List<String> unshare) throws IOException {
    List<String> kinds =
        ROOT ? List.of("--net") : List.of("--net", "--user", "--preserve-credentials");
    return Namespace.create(Subprocess.concat(unshare, List.of("--net")), kinds, "", List.of());
  }

  /** Returns the words that run a command on a host. */
  List<String> enter(int host) {
    return holders[host].enter();
  }

  /** Has the packets from one host to another vanish, or pass again. */
  void setCut(int from, int to, boolean cut) throws IOException {
    sh(
        from,
        "ip neighbour replace %s lladdr 02:00:00:00:0%d:0%d dev eth0"
            .formatted(address(to), cut ? 1 : 0, to + 1));
  }

  private void sh(int host, String script) throws IOException {
    try {
      holders[host].sh(script);
    } catch (AssertionError e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    Stream.of(holders).filter(Objects::nonNull).forEach(Namespace::close);
  }
}
