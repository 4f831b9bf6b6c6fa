package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assumeDevices;
import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.DataType;
import dev.ucc.PeerFailedException;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.cuda.Cuda;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A communicator that was not aborted would keep its kernel, and the frees would block on that. */
@OnGpus
class GpuFailuresTest {
  private static final Duration SHORT = Duration.ofMillis(300);

  /** Fails a warm team of two, and sees that another team of theirs still works. */
  private static void breakATeam(Runnable fault, BiConsumer<Team, Gpu> body) {
    Phaser step = new Phaser(2);
    run(
        job(),
        2,
        (world, gpu) -> {
          Team team = world.duplicate();
          assertReduces(team, gpu, ReduceOp.SUM);
          step.arriveAndAwaitAdvance();
          fault.run();
          try {
            body.accept(team, gpu);
          } finally {
            step.arriveAndAwaitAdvance();
          }
          assertThrows(UccException.class, team::barrier);
          if (!Gpus.areReal()) {
            Doubles.reset();
          }
          assertReduces(world, gpu, ReduceOp.SUM);
        });
  }

  private static Collective sum(Gpu gpu) {
    return Collective.allreduce(gpu.of(1, 2, 3), ReduceOp.SUM);
  }

  private static void assertAllFail(Team team, Gpu gpu, String words) {
    List<Collective> calls = List.of(sum(gpu), sum(gpu), sum(gpu));
    UccException failure =
        assertThrows(
            UccException.class, () -> Request.awaitAll(calls.stream().map(team::post).toList()));
    assertTrue(failure.getMessage().contains(words), failure.getMessage());
  }

  @Test
  void asynchronousErrorAbortsAllRanks() {
    long aborts = Doubles.calls("ncclCommAbort");
    breakATeam(
        () -> {
          Doubles.set("hangKernels", 1, 1);
          Doubles.set("asyncError", 1, 2);
        },
        (team, gpu) -> assertAllFail(team, gpu, "the test broke the network"));
    assertEquals(aborts + 2, Doubles.calls("ncclCommAbort"));
  }

  @ParameterizedTest
  @CsvSource({"ncclAllReduce, 3, internal error", "cuStreamWaitEvent, 700, ILLEGAL_ADDRESS"})
  void refusedCallAbortsAllRanks(String function, int code, String words) {
    Doubles.assume();
    breakATeam(
        () -> Doubles.fail(function, 1, code), (team, gpu) -> assertAllFail(team, gpu, words));
  }

  @ParameterizedTest
  @CsvSource({"hangKernels", "hangLaunch"})
  void hangTimesOut(String knob) {
    Doubles.assume();
    breakATeam(
        () -> Doubles.set(knob, 1, 1),
        (team, gpu) ->
            assertThrows(
                CollectiveTimeoutException.class,
                () -> {
                  Request request = team.post(sum(gpu).withTimeout(SHORT));
                  request.makeWait(Cuda.stream(gpu.stream()));
                  request.await();
                }));
  }

  @Test
  void absentRankTimesOutAndIsNamed() {
    breakATeam(
        () -> {},
        (team, gpu) -> {
          if (team.rank() == 0) {
            Collective call = sum(gpu).withTimeout(SHORT);
            String message =
                assertThrows(CollectiveTimeoutException.class, () -> team.run(call)).getMessage();
            assertTrue(message.contains("rank 1"), message);
          }
        });
  }

  @Test
  void peerThatLeavesIsNamed() {
    run(
        job(),
        2,
        (team, gpu) -> {
          assertReduces(team, gpu, ReduceOp.SUM);
          if (team.rank() == 1) {
            team.context().close();
          } else {
            Collective call = sum(gpu);
            assertEquals(
                1, assertThrows(PeerFailedException.class, () -> team.run(call)).failedRank());
          }
        });
  }

  interface Call extends BiFunction<Integer, Buffer, Collective> {}

  private static Named<Call> differing(String what, Call call) {
    return Named.of(what, call);
  }

  static Stream<Named<Call>> mismatches() {
    return Stream.of(
        differing("count", (rank, b) -> Collective.allreduce(b.slice(0, 4 + rank), ReduceOp.SUM)),
        differing(
            "type",
            (rank, b) ->
                Collective.allreduce(rank == 0 ? b : b.as(DataType.FLOAT32), ReduceOp.SUM)),
        differing("root", (rank, b) -> Collective.broadcast(b, rank)),
        differing(
            "way", (rank, b) -> Collective.allreduce(b, rank == 0 ? ReduceOp.SUM : ReduceOp.BOR)),
        differing(
            "memory",
            (rank, b) -> Collective.allreduce(rank == 0 ? b : Buffer.of(new int[8]), ReduceOp.SUM)),
        differing(
            "collective",
            (rank, b) -> rank == 0 ? Collective.allreduce(b, ReduceOp.SUM) : Collective.barrier()),
        differing(
            "one block's length",
            (rank, b) ->
                Collective.alltoallv(
                    b.slice(0, 4), new long[] {2, 2}, b.slice(4, 4), new long[] {2 - rank, 2})));
  }

  @ParameterizedTest
  @MethodSource("mismatches")
  void mismatchThrowsOnAllRanks(Call call) {
    breakATeam(
        () -> {},
        (team, gpu) -> {
          Collective mine = call.apply(team.rank(), gpu.of(new int[8]));
          assertThrows(
              CollectiveMismatchException.class,
              () -> {
                team.run(mine);
                team.barrier();
              });
        });
  }

  @Test
  void bufferOnAnotherDeviceThanTheCommunicatorsFails() {
    assumeDevices(2);
    breakATeam(
        () -> {},
        (team, _) -> {
          try (Gpu other = Gpu.apart(1 - team.rank())) {
            assertAllFail(team, other, "device");
          }
        });
  }
}
