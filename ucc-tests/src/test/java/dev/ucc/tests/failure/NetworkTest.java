package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertBlames;
import static dev.ucc.tests.failure.Checks.assertSays;
import static dev.ucc.tests.soak.SoakRankJob.await;
import static dev.ucc.tests.soak.SoakRankJob.succeed;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.CollectiveTimeoutException;
import dev.ucc.PeerFailedException;
import dev.ucc.testing.Namespace;
import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.Outcome;
import dev.ucc.tests.soak.SoakProcess;
import dev.ucc.tests.soak.SoakRankJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Two hosts, which are network namespaces, with two ranks each. Rank 0 holds the store. */
@Tag("long")
class NetworkTest {
  private static final String FIREWALL =
      "nft add table inet wall; nft add chain inet wall in '{ type filter hook input priority 0; }'";

  @TempDir Path folder;
  @AutoClose private SoakProcess first;
  @AutoClose private SoakProcess second;

  /** Joins the hosts by eth0 and eth1. The script sets each up, with its number in {@code $n}. */
  private void startHosts(String script) throws Exception {
    Namespace.assumeAllowed("-n", "ip link add name one type veth peer name two; " + FIREWALL);
    first = new SoakProcess("unshare", "-n");
    second = new SoakProcess("unshare", "-n");
    String docker = "ip link add name docker0 type veth peer name inside; " + FIREWALL;
    inNetworkOf(first, docker);
    inNetworkOf(second, docker);
    inNetworkOf(
        first,
        "for d in eth0 eth1; do ip link add name $d type veth peer name $d netns "
            + second.pid()
            + "; done");
    String up = "for d in lo docker0 inside eth0 eth1; do ip link set dev $d up; done; ";
    inNetworkOf(first, "n=1; " + up + script);
    inNetworkOf(second, "n=2; " + up + script);
    // The kernel may take a second to see a new link's carrier.
    String running =
        "for d in docker0 eth0 eth1; do until ip link show dev $d | grep -q 'state UP'; do sleep 0.1; done; done";
    inNetworkOf(first, running);
    inNetworkOf(second, running);
  }

  private void filter(String rule) throws Exception {
    for (SoakProcess host : List.of(first, second)) {
      inNetworkOf(host, "nft add rule inet wall in iifname != lo " + rule);
    }
  }

  private SoakRankJob job() {
    return new SoakRankJob(List.of(first, first, second, second));
  }

  private List<CompletableFuture<Outcome>> meet(SoakRankJob job, String... settings)
      throws IOException {
    return job.startMeeting(
        Files.createTempDirectory(folder, ""), Layout.HIERARCHY::settings, settings);
  }

  private static String ports(int from) {
    return "UCC_TL_TCP_PORT_RANGE=" + from + "-" + (from + 9);
  }

  @TestFactory
  Stream<DynamicTest> twoNetworksAndABridge() throws Exception {
    startHosts(
        "ip addr add 172.17.0.1/16 dev docker0; ip addr add 10.1.0.$n/24 dev eth0;"
            + " ip addr add 10.2.0.$n/24 dev eth1");
    filter("ip daddr 10.1.0.0/24 tcp dport 5010-5019 drop");
    // The store takes the first port of each range.
    filter("tcp dport { 5021-5029, 5031-5039 } reject with tcp reset");
    filter("tcp dport 5051-5059 drop");
    return new Cases()
        .add("the defaults work", () -> works())
        .add("a dead first address is passed over", () -> works(ports(5010)))
        .add("the store keeps to the interfaces and ports", this::storeKeepsToTheSettings)
        .add("a blocked port shows at the first call", this::blockedPort)
        .add("or at start-up, without lazy init", this::blockedPortAtStart)
        .add("a deadline shows what is still being tried", this::droppedPort)
        .add("a cut link", this::cutLink)
        .add("a link that is reset", this::resetLink)
        .tests();
  }

  private void works(String... settings) throws IOException {
    try (SoakRankJob job = job()) {
      succeed(meet(job, settings));
      job.run("sum", "500000", "2");
    }
  }

  private void storeKeepsToTheSettings() throws Exception {
    try (SoakRankJob job = job()) {
      succeed(meet(job, ports(5070), "UCC_TL_TCP_IFACE=eth1"));
      inNetworkOf(
          first, "test \"$(ss -Hltn 'sport = :5070' | awk '{ print $4 }')\" = 10.2.0.1:5070");
      job.run("sum", "10", "1");
    }
  }

  private void blockedPort() throws IOException {
    try (SoakRankJob job = job()) {
      succeed(meet(job, ports(5020)));
      for (Outcome outcome : await(job.ask(job.all(), "barrier"))) {
        assertTrue(outcome.is(PeerFailedException.class), outcome::toString);
        assertSays(
            outcome.text().replaceAll(":502\\d", ""),
            "10.1.0.1 (connection refused), 10.2.0.1 (connection refused), 172.17.0.1 (not tried");
      }
    }
  }

  private void blockedPortAtStart() throws IOException {
    try (SoakRankJob job = job()) {
      var joining =
          meet(job, ports(5030), "UCC_TL_TCP_LAZY_INIT=no", "UCC_TL_TCP_IFACE=^10.1.0.0/24");
      for (Outcome outcome : await(joining)) {
        assertTrue(outcome.is(PeerFailedException.class), outcome::toString);
        assertSays(outcome.text(), "team creation", "): 10.2.0.1:503", "connection refused");
      }
    }
  }

  private void droppedPort() throws IOException {
    try (SoakRankJob job = job()) {
      succeed(meet(job, ports(5050), "UCC_TL_TCP_IFACE=eth1"));
      job.run(2, "timeout", "10000"); // Midway between the first attempt's end and the last's.
      assertBlames(
          List.of(job.ask(2, "send", "0", "1")),
          CollectiveTimeoutException.class,
          0,
          "tcp is still connecting",
          "10.2.0.1:505",
          "(no answer");
    }
  }

  private void cutLink() throws Exception {
    try (SoakRankJob job = job()) {
      succeed(meet(job, ports(5040)));
      job.run("sum", "10", "1");
      filter("tcp dport 5041-5049 drop");
      filter("tcp sport 5041-5049 drop");
      job.run("timeout", "3000");
      for (Outcome outcome : await(job.ask(job.all(), "sum", "10", "1"))) {
        assertTrue(outcome.is(CollectiveTimeoutException.class), outcome::toString);
        assertSays(outcome.text(), "allreduce #2", "all ranks have arrived; a link may be cut");
      }
    }
  }

  private void resetLink() throws Exception {
    try (SoakRankJob job = job()) {
      succeed(meet(job, ports(5060)));
      job.run("sum", "10", "1");
      filter("tcp dport 5061-5069 reject with tcp reset");
      for (Outcome outcome : await(job.ask(job.all(), "sum", "10", "2"))) {
        assertTrue(outcome.is(PeerFailedException.class), outcome::toString);
        assertSays(outcome.text(), "was lost over tcp", "; as seen by rank ");
      }
    }
  }

  @Test
  void ipv6AloneWorksUntilTheHostsArePartitioned() throws Exception {
    Namespace.assumeAllowed("-n", "ip link set dev lo up; ip addr add fd00::1/64 dev lo");
    startHosts("ip addr del 127.0.0.1/8 dev lo; ip addr add fd00::$n/64 dev eth0 nodad");
    try (SoakRankJob local = new SoakRankJob(List.of(first, first))) {
      succeed(local.startMeeting(Files.createTempDirectory(folder, ""), Layout.TCP::settings));
      local.run("sum", "10", "1");
    }
    try (SoakRankJob job = job()) {
      succeed(meet(job));
      job.run("sum", "500000", "2");
      filter("drop");
      List<Outcome> outcomes = await(job.ask(job.all(), "monitor", "3000"));
      for (Outcome outcome : outcomes) {
        assertTrue(outcome.is(CollectiveTimeoutException.class), outcome::toString);
      }
      assertEquals(
          List.of(List.of(2, 3), List.of(2, 3), List.of(0), List.of(0)),
          outcomes.stream().map(Outcome::ranks).toList(),
          outcomes::toString);
      assertSays(outcomes.getLast().text(), "frozen or this rank is cut off");
    }
  }

  private static void inNetworkOf(SoakProcess host, String script) throws Exception {
    succeed(List.of(host.ask("", "cpu"))); // Only a running JVM shows that unshare has acted.
    Namespace.networkOf(host.pid()).sh(script);
  }
}
