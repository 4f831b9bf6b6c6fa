package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.NO_LIBRARY;
import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assertWays;
import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.tests.failure.Warnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnGpus
class InitTest {
  private static final String INIT = "ncclCommInitRankConfig";

  @Test
  void communicatorIsMadeAtTheFirstCallOnADeviceAndOnThatDevice() {
    long inits = Doubles.calls(INIT);
    long created = Doubles.created();
    long starts = Doubles.calls("cuInit");
    job()
        .runLocal(
            3,
            world -> {
              Team team = world.duplicate();
              assertEquals(3, team.allreduce(1L, ReduceOp.SUM));
              assertEquals(created, Doubles.created());
              assertEquals(starts, Doubles.calls("cuInit"));
              team.barrier();
              try (Gpu gpu = Gpu.apart(3 - team.rank());
                  Gpu other = Gpu.open(0)) {
                assertReduces(team, gpu, ReduceOp.SUM);
                assertReduces(team, gpu, ReduceOp.SUM);
                assertWays(team, "allreduce", "shm", "nccl");
                assertTrue(other.isCurrent(), "the caller's context has changed");
              }
            });
    assertEquals(inits + 3, Doubles.calls(INIT));
  }

  @Test
  void eagerInitTakesTheCurrentDeviceAtCreation() {
    long inits = Doubles.calls(INIT);
    Ucc.runLocal(
        2,
        outer -> {
          Ucc.Builder builder = job().join(outer.rank(), 2, outer::allgatherBytes);
          try (Gpu gpu = Gpu.open(outer.rank());
              var context = builder.set("UCC_TL_NCCL_LAZY_INIT", "no").build()) {
            assertEquals(inits + 2, Doubles.calls(INIT));
            assertReduces(context.world(), gpu, ReduceOp.SUM);
            assertWays(context.world(), "allreduce", "nccl");
          }
        });
    assertEquals(inits + 2, Doubles.calls(INIT));
  }

  /** Posts calls that each read the one before's result, so that any other order shows. */
  private static void chain(Team team, Gpu gpu, Consumer<Request> meanwhile) {
    Buffer buffer = gpu.of(team.rank() + 1);
    List<Request> requests = new ArrayList<>();
    requests.add(team.post(Collective.allreduce(buffer, ReduceOp.SUM)));
    requests.add(team.post(Collective.allreduce(buffer, ReduceOp.PROD)));
    requests.add(team.post(Collective.barrier()));
    requests.add(team.post(Collective.allreduce(buffer, ReduceOp.BXOR)));
    requests.add(team.post(Collective.allreduce(buffer, ReduceOp.SUM)));
    meanwhile.accept(requests.getFirst());
    Request.awaitAll(requests);
    assertArrayEquals(new int[] {3 * 6 * 6 * 6}, gpu.ints(buffer));
  }

  @Test
  void postReturnsWhileInitIsInProgress() {
    Doubles.set("hangInit", 1, 1);
    Phaser posted = new Phaser(3);
    run(
        job(),
        3,
        (team, gpu) -> {
          chain(
              team,
              gpu,
              first -> {
                assertFalse(first.await(Duration.ofMillis(50)));
                posted.arriveAndAwaitAdvance();
                Doubles.reset();
              });
          assertWays(team, "allreduce", "nccl", "staged");
        });
  }

  private static void assertFallsBack(Ucc.Builder job, String words) {
    try (Warnings log = new Warnings()) {
      run(
          job,
          3,
          (team, gpu) -> {
            chain(team, gpu, _ -> {});
            assertWays(team, "allreduce", "staged");
          });
      assertEquals(1, log.containing("").size(), log.containing("").toString());
      assertEquals(1, log.containing(words).size(), log.containing("").toString());
    }
  }

  /** The others would wait for the rank that has failed, and their deadline is after the test's. */
  @ParameterizedTest
  @CsvSource({"-1", "0", "2"})
  void failedInitFallsBack(int device) {
    Doubles.set("failInit", device, 2);
    assertFallsBack(job().set("UCC_TL_NCCL_INIT_TIMEOUT", "10m"), "the test made init fail");
  }

  @ParameterizedTest
  @CsvSource({"ncclGetUniqueId, -1", "ncclCommInitRankConfig, -1", "ncclCommInitRankConfig, 1"})
  void refusedInitFallsBack(String function, int device) {
    Doubles.fail(function, device, 2);
    assertFallsBack(job().set("UCC_TL_NCCL_INIT_TIMEOUT", "10m"), "unhandled system error");
  }

  @Test
  void hangingInitFallsBackAtItsDeadline() {
    Doubles.set("hangInit", 1, 1);
    assertFallsBack(job().set("UCC_TL_NCCL_INIT_TIMEOUT", "300ms"), "UCC_TL_NCCL_INIT_TIMEOUT");
  }

  @ParameterizedTest
  @CsvSource({
    "failConnect, 10m, the test refused the connection",
    "hangConnect, 500ms, has not completed its first collective",
    "hangKernels, 500ms, has not completed its first collective"
  })
  void firstCollectiveThatFailsOrHangsFallsBack(String knob, String timeout, String words) {
    Doubles.set(knob, 1, 2);
    assertFallsBack(job().set("UCC_TL_NCCL_INIT_TIMEOUT", timeout), words);
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 1"})
  void aPluginDoesNotKeepTheJvmsSignals(int plugin, int timesTaken) {
    Doubles.set("plugin", 0, plugin);
    long handlers = Doubles.foreignHandlers();
    run(
        job(),
        1,
        (team, gpu) -> {
          assertReduces(team, gpu, ReduceOp.SUM);
          long faults = Doubles.foreignFaults();
          NcclChecks.overflowTheStack();
          assertEquals(faults, Doubles.foreignFaults());
        });
    assertEquals(handlers + timesTaken, Doubles.foreignHandlers());
  }

  @Test
  void hostsThatLackTheLibraryAreNamed() {
    Doubles.assume();
    String library = DoublesBuild.nccl().toString();
    try (Warnings log = new Warnings()) {
      run(
          job()
              .setByRank("UCC_HOST_ID", rank -> "node" + rank)
              .setByRank("UCC_TL_NCCL_LIBRARY", rank -> rank == 1 ? library : NO_LIBRARY),
          3,
          (team, gpu) -> assertReduces(team, gpu, ReduceOp.SUM));
      assertEquals(
          1,
          log.containing("on node0, node2, and not on node1").size(),
          log.containing("").toString());
    }
  }

  @Test
  void libraryMissingOnOneRankFallsBack() {
    String library = Gpus.environment().getOrDefault("UCC_TL_NCCL_LIBRARY", "libnccl.so.2");
    assertFallsBack(
        job().setByRank("UCC_TL_NCCL_LIBRARY", rank -> rank == 2 ? NO_LIBRARY : library),
        NO_LIBRARY);
  }

  @Test
  void oldLibraryFallsBack() {
    Doubles.set("version", Doubles.ANY, 21205);
    assertFallsBack(job(), "2.12.5");
  }

  @Test
  void twoRanksOnOneDeviceFallBackAndLaterTeamsWarnNoMore() {
    try (Warnings log = new Warnings()) {
      job()
          .runLocal(
              2,
              world -> {
                try (Gpu gpu = Gpu.open(0)) {
                  assertReduces(world, gpu, ReduceOp.SUM);
                  assertReduces(world.duplicate(), gpu, ReduceOp.SUM);
                  assertWays(world, "allreduce", "staged");
                }
              });
      assertEquals(1, log.containing("").size(), log.containing("").toString());
      assertEquals(1, log.containing("invalid usage").size(), log.containing("").toString());
    }
  }

  @Test
  void abortEndsAHangingInit() {
    Doubles.set("hangInit", Doubles.ANY, 1);
    run(
        job(),
        2,
        (team, gpu) -> {
          Request request = team.post(Collective.allreduce(gpu.of(1), ReduceOp.SUM));
          if (team.rank() == 0) {
            assertFalse(request.await(Duration.ofMillis(100)));
            team.abort("enough");
          }
          assertThrows(UccException.class, request::await);
        });
  }
}
