package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertSays;
import static dev.ucc.tests.failure.Checks.onRanks;
import static dev.ucc.tests.failure.Checks.until;
import static dev.ucc.tests.soak.SoakRankJob.succeed;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.tests.soak.HeldResources;
import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.SoakProcess;
import dev.ucc.tests.soak.SoakRank;
import dev.ucc.tests.soak.SoakRankJob;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Contexts that one JVM makes with {@code join} and drops, one after another. None may leak. */
class SuccessionTest {
  /** Below the ports that the system gives to callers. */
  private static final String PORTS = "23400-23415";

  @TempDir Path folder;
  private List<String> heldBefore;

  private record Running<T>(Thread thread, FutureTask<T> task) {
    static <T> Running<T> start(Callable<T> body) {
      FutureTask<T> task = new FutureTask<>(body);
      return new Running<>(Thread.ofPlatform().daemon().start(task), task);
    }

    T end() throws Exception {
      return task.get(SoakRankJob.HANG.toSeconds(), TimeUnit.SECONDS);
    }
  }

  @BeforeEach
  void noteWhatIsHeld() throws IOException {
    heldBefore = HeldResources.ofThisProcess();
  }

  @AfterEach
  void nothingMoreIsHeld() throws IOException {
    List<String> held = HeldResources.ofThisProcess();
    heldBefore.forEach(held::remove);
    assertEquals(List.of(), held);
  }

  /** Builds, and then closes. Returns whether the thread's interrupt ended or outlived that. */
  private static boolean buildUntilInterrupted(Ucc.Builder builder) {
    try (Context context = builder.build()) {
      context.world().abort("it is not needed");
    } catch (UccException _) {
      // Another rank's interrupt may come first.
    }
    return Thread.interrupted();
  }

  @Test
  void anInterruptEndsAJoinThatCannotComplete() throws Exception {
    for (int waiting = 0; waiting < 2; waiting++) {
      for (int micros = 0; micros < 20_000; micros = 2 * micros + 100) {
        Gathering gathering = new Gathering(Layout.TCP, 2);
        int absent = 1 - waiting;
        Ucc.Builder quitter = gathering.builder(absent);
        quitter.join(
            absent,
            2,
            value -> {
              gathering.allgather(absent, value);
              throw new UccException("it gives up");
            });
        Ucc.Builder builder = gathering.builder(waiting);
        var gone = Running.start(() -> assertThrows(UccException.class, quitter::build));
        var joining = Running.start(() -> buildUntilInterrupted(builder));
        gone.end();
        LockSupport.parkNanos(1000L * micros);
        joining.thread().interrupt();
        assertTrue(joining.end(), "the interrupt was lost");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptAtAnyMomentOfAnEagerJoinLeavesNothing(Layout layout) throws Exception {
    Random random = new Random(1);
    for (int round = 0; round < 15; round++) {
      Gathering gathering = new Gathering(layout, 3);
      List<Running<Boolean>> ranks = new ArrayList<>();
      for (int rank = 0; rank < 3; rank++) {
        Ucc.Builder builder = gathering.builder(rank).set("UCC_TL_SHM_DIR", folder.toString());
        builder.set("UCC_TL_TCP_LAZY_INIT", "no").set("UCC_TL_SHM_LAZY_INIT", "no");
        ranks.add(Running.start(() -> buildUntilInterrupted(builder)));
      }
      for (int i = 0; i < 3; i++) {
        LockSupport.parkNanos(random.nextInt(1 + 500_000 * round));
        ranks.get((round + i) % 3).thread().interrupt();
      }
      for (Running<Boolean> rank : ranks) {
        rank.end();
      }
    }
    assertEquals(List.of(), List.of(folder.toFile().list()));
  }

  @Test
  void whatTheAllgatherThrowsIsRethrown() {
    var thrown = new IllegalStateException("the quorum is void");
    Ucc.Builder builder = Ucc.builder().set("UCC_TL_TCP_PORT_RANGE", PORTS);
    builder.set("UCC_TL_TCP_IFACE", "127.0.0.1");
    builder.join(
        0,
        2,
        _ -> {
          throw thrown;
        });
    assertSame(thrown, assertThrows(IllegalStateException.class, builder::build));
  }

  @Test
  void allRanksLearnThatTheStoreHasNoPort() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
        var _ = alsoOnIpv6(taken.getLocalPort())) {
      Gathering gathering = new Gathering(Layout.SHM, 2);
      List<Running<UccException>> ranks = new ArrayList<>();
      for (int rank = 0; rank < 2; rank++) {
        Ucc.Builder builder = gathering.builder(rank).set("UCC_TL_TCP_IFACE", "127.0.0.1");
        builder.set("UCC_TL_TCP_PORT_RANGE", "" + taken.getLocalPort());
        ranks.add(Running.start(() -> assertThrows(UccException.class, builder::build)));
      }
      for (Running<UccException> rank : ranks) {
        assertSays(rank.end(), "rank 0 cannot hold", "UCC_TL_TCP_PORT_RANGE=", "already in use");
      }
    }
  }

  private static ServerSocket alsoOnIpv6(int port) {
    try {
      return new ServerSocket(port, 1, InetAddress.ofLiteral("::1"));
    } catch (IOException _) {
      return null; // Then the store cannot have it either.
    }
  }

  /** Each context is closed while the next is made, every other one after an abort. */
  @Test
  @Tag("long")
  void aHundredContextsShareSixteenPorts() throws Exception {
    List<Running<Boolean>> closing = new ArrayList<>();
    for (int round = 0; round < 100; round++) {
      Gathering gathering = new Gathering(List.of(Layout.values()).get(round % 3), 3);
      List<Running<Context>> ranks = new ArrayList<>();
      for (int rank = 0; rank < 3; rank++) {
        Ucc.Builder builder = gathering.builder(rank).set("UCC_TL_SHM_DIR", folder.toString());
        builder.set("UCC_TL_TCP_PORT_RANGE", PORTS).set("UCC_TL_TCP_IFACE", "127.0.0.1");
        ranks.add(Running.start(() -> used(builder.build())));
      }
      for (Running<?> each : closing) {
        each.end();
      }
      closing.clear();
      List<Context> contexts = new ArrayList<>();
      for (Running<Context> rank : ranks) {
        contexts.add(rank.end());
      }
      if (round % 2 == 1) {
        contexts.get(round % 3).world().abort("a member is gone");
      }
      contexts.forEach(context -> closing.add(Running.start(() -> closed(context))));
    }
    for (Running<?> each : closing) {
      each.end();
    }
    assertEquals(List.of(), List.of(folder.toFile().list()));
  }

  private static Context used(Context context) {
    int[] values = new int[50_000];
    values[49_999] = 1;
    context.world().allreduce(Buffer.of(values), ReduceOp.SUM);
    assertEquals(3, values[49_999]);
    return context;
  }

  private static boolean closed(Context context) {
    context.close();
    return true;
  }

  /** A doomed team gives a pending receive a moment to end well, unless it is aborted. */
  @ParameterizedTest
  @EnumSource
  void abortEndsADoomedTeamsCallsBeforeItReturns(Layout layout) {
    CountDownLatch posted = new CountDownLatch(1);
    CyclicBarrier over = new CyclicBarrier(4);
    onRanks(
        layout,
        world -> {
          if (world.rank() == 0) {
            Request request = world.postReceive(Buffer.of(new int[1]), 1, 0);
            posted.countDown();
            until(() -> isDoomed(world));
            world.abort("the step is lost");
            assertSays(assertThrows(UccException.class, request::test), "the first cause");
          } else if (world.rank() == 2) {
            posted.await();
            world.abort("the first cause");
          }
          over.await();
        });
  }

  private static boolean isDoomed(Team team) {
    try {
      return team.tryProbe(1, 1).isPresent();
    } catch (UccException _) {
      return true;
    }
  }

  /** The others are still sending when a rank's call fails and it takes its buffer back. */
  @ParameterizedTest
  @EnumSource
  void aFailedCallsBufferIsLeftAlone(Layout layout) {
    onRanks(
        layout.builder().set("UCC_TL_SHM_READ_PEERS", "yes"),
        4,
        world -> {
          MemorySegment memory = Arena.ofAuto().allocate(4 << 20);
          Buffer buffer = Buffer.of(memory, DataType.INT32);
          byte[] pattern = new byte[4 << 20];
          new Random(world.rank()).nextBytes(pattern);
          for (int round = 0; round < 8; round++) {
            try (Team team = world.duplicate()) {
              world.barrier();
              long delayNanos = 1_500_000L * round;
              boolean aborts = world.rank() == round % 4;
              var aborter = Running.start(() -> aborts && abortAfter(team, delayNanos));
              assertThrows(UccException.class, () -> sumForEver(team, buffer));
              memory.copyFrom(MemorySegment.ofArray(pattern));
              aborter.end();
              // What was on its way is read from the links before these calls' data.
              world.allreduce(Buffer.of(new int[100_000]), ReduceOp.SUM);
              world.barrier();
              assertArrayEquals(pattern, memory.toArray(JAVA_BYTE));
            }
          }
        });
  }

  private static boolean abortAfter(Team team, long nanos) {
    LockSupport.parkNanos(nanos);
    team.abort("it is time");
    return true;
  }

  private static void sumForEver(Team team, Buffer buffer) {
    while (true) {
      team.allreduce(buffer, ReduceOp.SUM);
    }
  }

  /** The survivor has made no call, so it has never opened a file itself. */
  @Test
  void aSurvivorRemovesAKilledMembersFiles() throws Exception {
    Path files = Files.createDirectory(folder.resolve("files"));
    try (SoakProcess process = new SoakProcess();
        SoakRankJob job = new SoakRankJob(List.of(process, new SoakRank()))) {
      Path meeting = Files.createDirectory(folder.resolve("meeting"));
      succeed(job.startMeeting(meeting, Layout.SHM::settings, "UCC_TL_SHM_DIR=" + files));
      job.run(0, "post");
      assertEquals(2, files.toFile().list().length);
      process.kill();
    }
    assertEquals(List.of(), List.of(files.toFile().list()));
  }
}
