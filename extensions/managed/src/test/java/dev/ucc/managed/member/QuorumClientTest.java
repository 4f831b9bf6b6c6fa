package dev.ucc.managed.member;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.UccException;
import dev.ucc.managed.Lighthouse;
import dev.ucc.managed.protocol.Decision;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.MemberSettings;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.managed.protocol.QuorumCodec;
import dev.ucc.net.FrameChannel;
import dev.ucc.net.FrameClient;
import dev.ucc.net.FrameServer;
import dev.ucc.net.Secret;
import dev.ucc.net.Service;
import dev.ucc.spi.Encryption;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Members and a lighthouse on real sockets. */
@Timeout(120)
class QuorumClientTest {
  private static final String SECRET = "the job's secret";
  private static final Duration LONG = Duration.ofMinutes(10);

  private final BlockingQueue<String> breaks = new LinkedBlockingQueue<>();
  private final List<QuorumClient> clients = new ArrayList<>();
  private Lighthouse lighthouse = builder().start();

  private static Lighthouse.Builder builder() {
    return Lighthouse.builder(SECRET).joinTimeout(LONG).heartbeatTimeout(LONG);
  }

  @AfterEach
  void close() {
    clients.forEach(client -> client.leave(false));
    lighthouse.close();
  }

  private static MemberSettings terms(int expected, long timeoutNanos) {
    return new MemberSettings(expected, 1, timeoutNanos, false, -1, new Random().nextLong());
  }

  private QuorumClient join(String name, int expected, Duration timeout) throws Exception {
    var options =
        new QuorumClient.Options(
            List.of(lighthouse.address()),
            SECRET,
            Encryption.YES,
            name,
            0,
            terms(expected, timeout.toNanos()),
            LONG);
    clients.add(QuorumClient.connect(options, (_, why) -> breaks.add(name + ": " + why)));
    return clients.getLast();
  }

  private static List<Quorum> ask(QuorumClient... members) {
    return all(List.of(members).stream().map(QuorumClient::ask).toList());
  }

  private static Quorum commit(QuorumClient... members) {
    Quorum quorum = ask(members).getFirst();
    List.of(members).forEach(QuorumClient::loaded);
    for (Decision decision :
        all(List.of(members).stream().map(member -> member.vote(0)).toList())) {
      assertEquals(new Decision(true, ""), decision);
    }
    return quorum;
  }

  private static <T> List<T> all(List<CompletableFuture<T>> futures) {
    return futures.stream().map(future -> future.orTimeout(100, SECONDS).join()).toList();
  }

  private void await(Predicate<Lighthouse.Status> condition) throws InterruptedException {
    while (!condition.test(lighthouse.status())) {
      Thread.sleep(2);
    }
  }

  private static void assertSays(String part, String text) {
    assertTrue(text.contains(part), text);
  }

  private static String refusal(Executable call) {
    return assertThrows(UccException.class, call).getMessage();
  }

  private static String failure(CompletableFuture<?> future) {
    Throwable cause = assertThrows(ExecutionException.class, future::get).getCause();
    return assertInstanceOf(UccException.class, cause).getMessage();
  }

  @Test
  void aQuorumStandsWhileItsStepsCommit() throws Exception {
    QuorumClient a = join("a", 2, LONG);
    QuorumClient b = join("b", 2, LONG);
    Quorum first = ask(a, b).getLast();
    assertEquals(
        new Quorum(first.id(), 0, List.of("a", "b"), 1, List.of(-1, 0), 1, true, -1), first);
    var values =
        all(
            List.of(
                b.allgather(first.id(), new byte[] {2}), a.allgather(first.id(), new byte[] {1})));
    assertArrayEquals(new byte[][] {{1}, {2}}, values.getFirst().toArray());
    assertThrows(IllegalStateException.class, () -> b.vote(0));
    b.loaded();
    assertTrue(all(List.of(a.vote(0), b.vote(0))).stream().allMatch(Decision::committed));
    assertEquals(
        new Quorum(first.id(), 1, List.of("a", "b"), 0, List.of(-1, -1), 1, false, -1),
        commit(a, b));
    assertEquals(
        """
        step 2, quorum %s, 2 connected
          a  step 2, idle, in the quorum
          b  step 2, idle, in the quorum\
        """
            .formatted(first.id()),
        Lighthouse.status(lighthouse.address(), SECRET, LONG).toString());
  }

  @Test
  void aVetoReachesTheOthersAndBringsANewId() throws Exception {
    QuorumClient a = join("a", 2, LONG);
    QuorumClient b = join("b", 2, LONG);
    long id = commit(a, b).id();
    ask(a, b);
    b.veto("out of memory", -1);
    assertEquals(
        List.of("a: b voted no: out of memory", "b: b voted no: out of memory"),
        Stream.of(breaks.take(), breaks.take()).sorted().toList());
    assertFalse(a.vote(0).get().committed());
    Quorum next = commit(a, b);
    assertTrue(next.id() > id);
    assertEquals(List.of(1L, 2), List.of(next.step(), next.participants()));
  }

  @Test
  void aReturningMemberStallsNobodyAndJoinsOnceItAsks() throws Exception {
    QuorumClient a = join("a", 2, LONG);
    QuorumClient b = join("b", 2, LONG);
    commit(a, b);
    b.leave(false);
    QuorumClient again = join("b", 2, LONG);
    assertEquals(List.of("a"), commit(a).members());
    CompletableFuture<Quorum> asked = again.ask();
    await(status -> !status.waitingFor().isEmpty());
    assertEquals(List.of(-1, 0), a.ask().get().donors());
    assertEquals(2, asked.get().step());
  }

  @Test
  void aRestartedLighthouseGoesOnFromTheMembersStep() throws Exception {
    QuorumClient a = join("a", 2, LONG);
    QuorumClient b = join("b", 2, LONG);
    long id = commit(a, b).id();
    ask(a, b);
    CompletableFuture<Decision> doubt = a.vote(0);
    lighthouse.close();
    lighthouse = builder().address(lighthouse.address()).start();
    assertFalse(doubt.get().committed());
    Quorum next = commit(a, b);
    assertTrue(next.id() > id);
    assertEquals(List.of(1L, 2), List.of(next.step(), next.participants()));
  }

  @Test
  void aRestartedLighthouseWaitsForAMissingMemberAndSaysWhy() throws Exception {
    QuorumClient a = join("a", 2, LONG);
    QuorumClient b = join("b", 2, LONG);
    commit(a, b);
    lighthouse.close();
    b.leave(false);
    lighthouse = builder().address(lighthouse.address()).start();
    CompletableFuture<Quorum> asked = a.ask();
    await(status -> status.waitingFor().startsWith("b to reconnect or be restarted"));
    assertFalse(asked.isDone());
    join("b", 2, LONG);
    assertEquals(1, asked.get().step());
  }

  @Test
  void aJobThatLostItsStateFails() throws Exception {
    QuorumClient a = join("a", 1, LONG);
    commit(a);
    a.leave(false);
    assertSays("state of step 1 is lost", failure(join("a", 1, LONG).ask()));
  }

  @Test
  void aLighthouseWithAFileKeepsNewProcessesFromBeginningAgain(@TempDir Path folder)
      throws Exception {
    restart(folder);
    QuorumClient a = join("a", 2, LONG);
    QuorumClient b = join("b", 2, LONG);
    commit(a, b);
    commit(a, b);
    a.drop();
    b.drop();
    restart(folder);
    CompletableFuture<Quorum> asked = join("b", 0, LONG).ask();
    await(status -> status.waitingFor().startsWith("a member that holds step 2: a may"));
    assertSays("state of step 2 is lost", failure(join("a", 0, LONG).ask()));
    assertSays("--new-job", failure(asked));

    lighthouse.close();
    lighthouse = builder().address(lighthouse.address()).stateDirectory(folder).newJob().start();
    assertEquals(0, commit(join("a", 0, LONG)).step());
  }

  @Test
  void aLighthouseWithAFileNeedsNoReportFromTheDead(@TempDir Path folder) throws Exception {
    restart(folder);
    QuorumClient a = join("a", 2, LONG);
    QuorumClient b = join("b", 2, LONG);
    commit(a, b);
    lighthouse.close();
    b.drop();
    restart(folder);
    assertEquals(1, commit(a).step());
  }

  @Test
  void aJobsEndIsRememberedUntilAllHaveFinished(@TempDir Path folder) throws Exception {
    restart(folder);
    QuorumClient a = join("a", 2, LONG);
    QuorumClient b = join("b", 2, LONG);
    commit(a, b);
    b.drop();
    await(status -> status.members().size() == 1);
    commit(a);
    a.leave(true);
    restart(folder);
    assertEquals(QuorumService.Standing.FINISHED, join("b", 2, LONG).standing());

    restart(folder.resolve("another"));
    QuorumClient only = join("a", 1, LONG);
    commit(only);
    only.leave(true);
    restart(folder.resolve("another"));
    assertEquals(0, commit(join("b", 1, LONG)).step());
  }

  private void restart(Path folder) {
    lighthouse.close();
    lighthouse = builder().address(lighthouse.address()).stateDirectory(folder).start();
  }

  @Test
  void aWaitEndsWithItsReason() throws Exception {
    lighthouse.close();
    lighthouse = builder().minReplicas(2).start();
    List<Runnable> effects = new ArrayList<>();
    MemberProtocol member =
        new MemberProtocol(new MemberId("a", 1), 0, terms(1, 5), 5, (_, _) -> {}, effects::add);
    try (FrameClient connection = dial()) {
      member.connected(new LighthouseConnection.Socket(connection), 0);
      CompletableFuture<Quorum> asked = member.ask(0);
      while (!member.timedOut().contains("minReplicas")) {
        connection.receive(100, frame -> member.receive(QuorumCodec.decode(frame), 0));
      }
      member.tick(5);
      effects.forEach(Runnable::run);
      assertSays("waiting for minReplicas of 2 members to ask; 1 did", failure(asked));
    }
  }

  @Test
  void aSecondLiveMemberOfOneNameIsRefused() throws Exception {
    QuorumClient a = join("a", 1, LONG);
    assertSays("a live member has that name", refusal(() -> join("a", 1, LONG)));
    assertEquals(List.of("a"), commit(a).members());
  }

  @Test
  void aSilentMemberIsDropped() throws Exception {
    lighthouse.close();
    lighthouse = builder().heartbeatTimeout(Duration.ofMillis(50)).start();
    try (FrameClient connection = dial()) {
      new MemberProtocol(new MemberId("a", 1), 0, terms(1, 5), 5, (_, _) -> {}, _ -> {})
          .connected(new LighthouseConnection.Socket(connection), 0);
      assertThrows(IOException.class, () -> drain(connection));
    }
    assertEquals(List.of(), lighthouse.status().members());
  }

  @Test
  void aMalformedFrameCostsOnlyItsConnection() throws Exception {
    QuorumClient a = join("a", 1, LONG);
    try (FrameClient connection = dial()) {
      connection.send(new byte[] {0, 0, 0, 7, 127, -1, -1, -1});
      assertThrows(IOException.class, () -> drain(connection));
    }
    assertEquals(0, commit(a).step());
  }

  @Test
  void anotherSecretAndAStoreAreTurnedDown() throws Exception {
    assertSays("another secret", refusal(() -> Lighthouse.status(lighthouse.address(), "x", LONG)));
    FrameServer.Handler idle =
        new FrameServer.Handler() {
          @Override
          public void frame(FrameChannel from, byte[] frame) {}

          @Override
          public void closed(FrameChannel channel, Exception cause) {}

          @Override
          public long tick() {
            return 0;
          }
        };
    var listener =
        ListenPolicy.listenOn(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    try (FrameServer store = new FrameServer(Service.STORE, List.of(listener), SECRET, idle)) {
      store.start();
      assertSays(
          "something other than a lighthouse",
          refusal(() -> Lighthouse.status(store.address(), SECRET, LONG)));
    }
  }

  @Test
  void badSettingsAreNamed() {
    assertThrows(IllegalArgumentException.class, () -> Lighthouse.builder(""));
    assertThrows(IllegalArgumentException.class, () -> Lighthouse.builder(null));
    assertThrows(IllegalArgumentException.class, () -> Lighthouse.builder("s").address(null));
    assertThrows(IllegalArgumentException.class, () -> Lighthouse.builder("s").joinTimeout(null));
    assertThrows(IllegalArgumentException.class, () -> builder().minReplicas(0));
    assertThrows(IllegalArgumentException.class, () -> builder().heartbeatTimeout(Duration.ZERO));
    assertThrows(IllegalArgumentException.class, () -> builder().joinTimeout(LONG.negated()));
    assertSays("cannot listen", refusal(builder().address(lighthouse.address())::start));
  }

  private FrameClient dial() throws IOException, InterruptedException {
    return FrameClient.connect(
        Service.LIGHTHOUSE,
        List.of(lighthouse.address()),
        new Secret(SECRET),
        Encryption.AUTO,
        LONG.toNanos());
  }

  private static void drain(FrameClient connection) throws IOException {
    while (!Thread.currentThread().isInterrupted()) {
      connection.receive(100, _ -> {});
    }
  }
}
