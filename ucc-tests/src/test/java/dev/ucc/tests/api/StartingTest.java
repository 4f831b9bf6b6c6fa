package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.tests.api.Jobs.assertHas;
import static dev.ucc.tests.api.Jobs.assertRefused;
import static dev.ucc.tests.api.Jobs.assertWorks;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.logOf;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.placed;
import static dev.ucc.tests.api.Jobs.reach;
import static dev.ucc.tests.api.Jobs.served;
import static dev.ucc.tests.api.Jobs.together;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.ConfigException;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The ways to get a context. */
class StartingTest {
  @Test
  void withoutALauncherTheWorldIsATeamOfOne() {
    Team world;
    try (Context context = Ucc.init()) {
      world = context.world();
      assertEquals(
          List.of(0, 1, 0, 1),
          List.of(world.rank(), world.size(), context.localRank(), context.localSize()));
      assertSame(context, world.context());
      assertEquals(2.5, world.allreduce(2.5, ReduceOp.AVG));
      assertEquals(Set.of("allreduce/self/copy"), served(world));
      assertEquals(0, context.statistics().connections());
    }
    assertRefused(world::barrier, "barrier", "closed");
    world.context().close();
  }

  @Test
  void callLocalReturnsEachRanksResultInOrder() {
    assertEquals(
        Arrays.asList(0, null, 2, null),
        Ucc.builder().callLocal(4, team -> team.rank() % 2 == 0 ? team.rank() : null));
  }

  @OnEachTransport
  void theFirstFailureEndsTheOtherRanksAndIsRethrown(String transport) {
    Error failure = new AssertionError("rank 2 gives up");
    Consumer<Team> body =
        team -> {
          team.barrier();
          switch (team.rank()) {
            case 0 -> team.barrier();
            case 1 -> team.receive(ints(1), Team.ANY_SOURCE, 0);
            case 2 -> throw failure;
            default -> reach(new CountDownLatch(1));
          }
        };
    Ucc.Builder builder = on(transport).set("UCC_TIMEOUT", "never");
    assertSame(failure, assertThrows(AssertionError.class, () -> builder.runLocal(4, body)));
  }

  @Test
  void theBuilderRefusesWhatMakesNoSense() {
    Consumer<Team> nothing = _ -> {};
    assertRefused(() -> Ucc.runLocal(0, nothing), "runLocal", "0 ranks", "from 1");
    assertRefused(() -> Ucc.runLocal(1, null), "runLocal", "null");
    assertRefused(() -> Ucc.builder().set("UCC_TLS", null), "set", "null");
    assertRefused(() -> Ucc.builder().transport(null), "transport", "null");
    assertRefused(() -> Ucc.builder().join(2, 2, List::of), "join", "rank 2", "0 to 1");
    assertRefused(() -> Ucc.builder().join(0, 0, List::of), "join", "size is 0");
    assertRefused(() -> Ucc.builder().join(1, 2, _ -> null).build(), "init", "null");
    assertRefused(() -> Ucc.builder().join(1, 2, List::of).build(), "init", "1 values for 2");
    assertRefused(
        () -> Ucc.builder().join(0, 1, List::of).runLocal(1, nothing), "runLocal", "join");
    Ucc.Builder byRank = Ucc.builder().setByRank("UCC_HOST_ID", rank -> rank == 0 ? "a" : null);
    assertRefused(byRank::build, "build", "setByRank");
    assertRefused(() -> byRank.runLocal(2, nothing), "setByRank", "UCC_HOST_ID of rank 1");
  }

  @Test
  void aBadSettingStopsStartUp() {
    assertHas(
        assertThrows(ConfigException.class, on("udp")::build).getMessage(), "udp", "shm", "tcp");
    Ucc.Builder builder = Ucc.builder().set("ucc.warn.after", "5");
    assertHas(assertThrows(ConfigException.class, builder::build).getMessage(), "\"5\"", "unit");
  }

  @Test
  void aSettingByRankBeatsTheCommonOne() {
    Ucc.Builder builder =
        Ucc.builder().set("UCC_HOST_ID", "one").setByRank("UCC_HOST_ID", Integer::toString);
    assertEquals(List.of(1, 1), builder.callLocal(2, team -> team.context().localSize()));
  }

  @OnEachTransport
  void severalJobsInOneJvmJoinThroughTheirOwnAllgathers(String transport) {
    int size = 3;
    byte[][][] values = new byte[2][size][];
    CountDownLatch given = new CountDownLatch(2 * size);
    AtomicInteger allgathers = new AtomicInteger();
    together(
        Thread.ofPlatform(),
        2 * size,
        thread -> {
          int job = thread / size;
          int rank = thread % size;
          Function<byte[], List<byte[]>> allgather =
              own -> {
                allgathers.incrementAndGet();
                values[job][rank] = own;
                given.countDown();
                reach(given);
                return List.of(values[job]);
              };
          try (Context context = on(transport).join(rank, size, allgather).build();
              Context alone = Ucc.init()) {
            assertEquals(rank, context.world().rank());
            for (int round = 0; round < 20; round++) {
              assertEquals(9L * job + 3, context.world().allreduce(thread, SUM));
              assertWorks(alone.world());
            }
          }
        });
    assertEquals(2 * size, allgathers.get());
  }

  @Test
  void aJobStartsOnlyNamedDaemonThreadsAndLogsNothing() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Set<Thread> started = ConcurrentHashMap.newKeySet();
    Consumer<Team> body =
        team -> {
          assertWorks(team);
          started.addAll(Thread.getAllStackTraces().keySet());
          team.barrier();
        };
    assertEquals(List.of(), logOf(() -> placed("aab").runLocal(3, body)));
    started.removeAll(before);
    assertFalse(started.isEmpty());
    for (Thread thread : started) {
      assertTrue(thread.isDaemon(), thread.getName());
      assertFalse(thread.getName().startsWith("Thread-"), thread.getName());
      if (thread.getName().startsWith("ucc-")) {
        assertTrue(assertDoesNotThrow(() -> thread.join(Duration.ofSeconds(20))), thread.getName());
      }
    }
  }
}
