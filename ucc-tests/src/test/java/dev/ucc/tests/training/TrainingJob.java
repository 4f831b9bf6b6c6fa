package dev.ucc.tests.training;

import dev.ucc.UccException;
import dev.ucc.managed.Lighthouse;
import dev.ucc.tests.soak.TestNetwork;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A managed job of real processes: {@code ucc lighthouse}, and a member in each seat. */
final class TrainingJob implements AutoCloseable {
  static final int SEATS = 4;
  private static final Duration DEADLINE = Duration.ofSeconds(90);

  final StepLog ledger = new StepLog(SEATS);
  final Path folder = Files.createTempDirectory(Path.of("/dev/shm"), "crew");
  final List<Child> members = new CopyOnWriteArrayList<>();
  volatile Child lighthouse;

  /** Null if all are on loopback. */
  final Network network;

  private final InetSocketAddress address;
  private final String secret = UUID.randomUUID().toString();
  private final Map<String, String> variables;
  private int started;

  TrainingJob(String transport, Network network) throws IOException {
    this.network = network;
    String host = network == null ? "127.0.0.1" : Network.address(Network.HUB);
    address = new InetSocketAddress(InetAddress.ofLiteral(host), freePort());
    variables = new HashMap<>(TestNetwork.settings(transport));
    variables.putAll(
        Map.of(
            "UCC_LIGHTHOUSE",
            host + ":" + address.getPort(),
            "UCC_SECRET",
            secret,
            "UCC_TL_SHM_DIR",
            folder.toString(),
            "XDG_STATE_HOME",
            folder.toString()));
  }

  private List<String> on(int host) {
    return network == null ? List.of() : network.enter(host);
  }

  /** Returns the step of the newest checkpoint, or 0. */
  long checkpointStep() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(TrainingMember.CHECKPOINTS))) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".checkpoint"))
          .mapToLong(name -> Long.parseLong(name.replaceAll("[^0-9]", "")))
          .max()
          .orElse(0);
    }
  }

  /** Stays below the ports that Linux hands out, lest one be taken during a restart. */
  private static int freePort() throws IOException {
    while (true) {
      int port = new Random().nextInt(20_000, 29_000);
      try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return port;
      } catch (BindException _) {
        // Try another.
      }
    }
  }

  void start() throws Exception {
    for (int seat = 0; seat < SEATS; seat++) {
      members.add(newMember(seat));
    }
    startLighthouse();
    for (Child member : members) {
      member.release();
    }
    awaitCommit(members);
    await("a checkpoint", members, () -> checkpointStep() > 0);
  }

  void startLighthouse() throws Exception {
    String command = "dev.ucc.tools.UccCommand lighthouse --min-replicas 2 --heartbeat-timeout 3s";
    lighthouse = new Child(0, ledger, variables, on(Network.HUB), List.of(command.split(" ", -1)));
    await("the lighthouse's start", List.of(lighthouse), () -> lighthouse.said("UCC_LIGHTHOUSE="));
  }

  /** Kills a member if it lives, and returns its successor, which waits to be released. */
  Child replace(Child member) throws IOException {
    member.kill();
    int seat = members.indexOf(member);
    members.set(seat, newMember(seat));
    return members.get(seat);
  }

  private Child newMember(int seat) throws IOException {
    started++;
    List<String> program =
        List.of(TrainingMember.class.getName(), "" + started, "" + seat, folder.toString());
    return new Child(started, ledger, variables, on(seat), program);
  }

  List<Child> allBut(List<Child> victims) {
    List<Child> others = new ArrayList<>(members);
    others.removeAll(victims);
    return others;
  }

  /** Waits for new steps of just these members, checks the logs, and returns them by rank. */
  List<Child> awaitCommit(List<Child> group) throws Exception {
    long from = ledger.lastStep() + 2;
    Child[] byRank = new Child[group.size()];
    await(
        "a commit by " + group.stream().map(member -> member.number).toList(),
        group,
        () -> {
          for (Child member : group) {
            Entry commit = ledger.lastCommit(member.number);
            if (commit == null
                || commit.step() < from
                || commit.contributors().size() != group.size()
                || !commit.contributors().contains(commit.attempt())) {
              return false;
            }
            byRank[commit.rank()] = member;
          }
          return Arrays.stream(byRank).filter(Objects::nonNull).distinct().count() == group.size();
        });
    // A member outside the group may have committed steps whose entries are still on their way.
    List<String> faults = ledger.check(group.size() == SEATS ? from : 0);
    if (!faults.isEmpty()) {
      throw failure(String.join("\n  ", faults));
    }
    return List.of(byRank);
  }

  /** Waits for a condition, while some processes must stay alive. */
  void await(String what, List<Child> living, Callable<Boolean> condition) throws Exception {
    long startNanos = System.nanoTime();
    while (!condition.call()) {
      if (!living.stream().allMatch(Child::isAlive)) {
        throw failure("a process ended before " + what);
      }
      if (System.nanoTime() - startNanos > DEADLINE.toNanos()) {
        throw failure("gave up waiting for " + what);
      }
      Thread.sleep(10);
    }
  }

  private AssertionError failure(String what) {
    StringBuilder text = new StringBuilder(what);
    members.forEach(member -> text.append("\n  ").append(member));
    try {
      text.append('\n')
          .append(
              network == null
                  ? Lighthouse.status(address, secret, Duration.ofSeconds(5))
                  : lighthouse);
    } catch (UccException _) {
      text.append("\n  the lighthouse, ").append(lighthouse);
    }
    return new AssertionError(text.toString());
  }

  @Override
  public synchronized void close() {
    members.forEach(Child::kill);
    if (lighthouse != null) {
      lighthouse.kill();
    }
    if (network != null) {
      network.close();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException _) {
      // It was closed before.
    }
  }
}
