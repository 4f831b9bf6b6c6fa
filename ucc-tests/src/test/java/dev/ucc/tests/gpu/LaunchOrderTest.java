package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assertWays;
import static dev.ucc.tests.gpu.GpuJobs.assumeDevices;
import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.part;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static dev.ucc.tests.gpu.GpuJobs.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.tests.failure.Warnings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With one kernel at a time on a device, launches in different orders would never end. */
@OnGpus
class LaunchOrderTest {
  private static Ucc.Builder strictJob() {
    Doubles.set("oneKernel", Doubles.ANY, 1);
    return job().set("UCC_TIMEOUT", "10s");
  }

  private static Request sum(Team team, Buffer buffer) {
    return team.post(Collective.allreduce(buffer, ReduceOp.SUM));
  }

  @Test
  void twoTeamsLaunchInTheOrderOfPosting() {
    run(strictJob(), 3, (world, gpu) -> NcclChecks.twoTeamsKeepTheirOrder(world, gpu, 200));
  }

  /** One rank's init ends long before the other's, whether the new team's call is first or last. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void orderHoldsWhileATeamInitialises(boolean newTeamFirst) {
    Phaser step = new Phaser(2);
    run(
        strictJob(),
        2,
        (world, gpu) -> {
          assertReduces(world, gpu, ReduceOp.SUM);
          Team later = world.duplicate();
          Buffer buffer = gpu.of(part(world, 2));
          Doubles.set("hangInit", 1, 1);
          step.arriveAndAwaitAdvance();
          Request first = sum(newTeamFirst ? later : world, buffer.slice(0, 1));
          Request second = sum(newTeamFirst ? world : later, buffer.slice(1, 1));
          if (!newTeamFirst) {
            first.await();
          }
          assertFalse(second.await(Duration.ofMillis(300)));
          step.arriveAndAwaitAdvance();
          Doubles.set("hangInit", 1, 0);
          Request.awaitAll(List.of(first, second));
          assertArrayEquals(whole(world, 2), gpu.ints(buffer));
          assertWays(world, "allreduce", "nccl");
        });
  }

  /** On rank 1 the host's call before it is not through when the other team's call is posted. */
  @Test
  void aCallThatIsQueuedInItsTeamKeepsItsPlace() {
    Phaser posted = new Phaser(2);
    run(
        strictJob(),
        2,
        (world, gpu) -> {
          Team other = world.duplicate();
          assertReduces(world, gpu, ReduceOp.SUM);
          assertReduces(other, gpu, ReduceOp.SUM);
          Buffer buffer = gpu.of(part(world, 2));
          if (world.rank() == 0) {
            posted.arriveAndAwaitAdvance();
            world.barrier();
          } else {
            world.post(Collective.barrier());
          }
          List<Request> sums =
              List.of(sum(world, buffer.slice(0, 1)), sum(other, buffer.slice(1, 1)));
          if (world.rank() == 1) {
            assertFalse(sums.getLast().await(Duration.ofMillis(100)));
            posted.arrive();
          }
          Request.awaitAll(sums);
          assertArrayEquals(whole(world, 2), gpu.ints(buffer));
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTeamThatFallsBackOrIsAbortedHoldsUpNoOther(boolean aborted) {
    Phaser step = new Phaser(2);
    try (Warnings _ = new Warnings()) {
      run(
          strictJob(),
          2,
          (world, gpu) -> {
            assertReduces(world, gpu, ReduceOp.SUM);
            Team failing = world.duplicate();
            Buffer buffer = gpu.of(part(world, 3));
            Doubles.set(aborted ? "hangInit" : "failInit", Doubles.ANY, 2);
            List<Request> lost =
                List.of(sum(failing, buffer.slice(0, 1)), sum(failing, buffer.slice(1, 1)));
            Request last = sum(world, buffer.slice(2, 1));
            step.arriveAndAwaitAdvance();
            if (aborted) {
              failing.abort("enough");
            } else {
              Request.awaitAll(lost);
            }
            last.await();
            assertEquals(whole(world, 3)[2], gpu.ints(buffer)[2]);
          });
    }
  }

  @Test
  void threadsThatPostInOppositeOrdersBothGetThrough() {
    assumeDevices(2);
    run(
        job(),
        2,
        (world, gpu) -> {
          List<Team> teams = List.of(world.duplicate(), world.duplicate());
          Buffer buffer = gpu.of(part(world, 2));
          int mine = world.rank();
          Request first = sum(teams.get(mine), buffer.slice(mine, 1));
          CompletableFuture.runAsync(
                  () -> sum(teams.get(1 - mine), buffer.slice(1 - mine, 1)).await(),
                  Thread::startVirtualThread)
              .join();
          first.await();
          assertArrayEquals(whole(world, 2), gpu.ints(buffer));
          assertWays(world, "allreduce", "nccl");
        });
  }
}
