package dev.ucc.tests.training;

import java.io.IOException;
import java.util.ArrayList;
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

  private final Process[] holders = new Process[HUB + 1];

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

  private static Process hold(List<String> unshare) throws IOException {
    List<String> command = new ArrayList<>(unshare);
    command.addAll(List.of("--net", "sh", "-c", "echo; exec cat"));
    Process holder = new ProcessBuilder(command).start();
    if (holder.getInputStream().read() < 0) {
      throw new IOException("namespaces cannot be made here");
    }
    return holder;
  }

  /** Returns the words that run a command on a host. */
  List<String> enter(int host) {
    List<String> words =
        new ArrayList<>(List.of("nsenter", "--target", "" + holders[host].pid(), "--net"));
    words.addAll(ROOT ? List.of() : List.of("--user", "--preserve-credentials"));
    return words;
  }

  /** Has the packets from one host to another vanish, or pass again. */
  void setCut(int from, int to, boolean cut) throws IOException {
    sh(
        from,
        "ip neighbour replace %s lladdr 02:00:00:00:0%d:0%d dev eth0"
            .formatted(address(to), cut ? 1 : 0, to + 1));
  }

  private void sh(int host, String script) throws IOException {
    List<String> command = enter(host);
    command.addAll(List.of("sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin; " + script));
    Process shell = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> output = shell.inputReader().lines().toList();
    if (shell.onExit().join().exitValue() != 0) {
      throw new IOException(script + ": " + output);
    }
  }

  @Override
  public void close() {
    Stream.of(holders).filter(Objects::nonNull).forEach(Process::destroyForcibly);
  }
}
