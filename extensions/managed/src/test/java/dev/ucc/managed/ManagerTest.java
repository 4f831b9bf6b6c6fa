package dev.ucc.managed;

import static dev.ucc.managed.ThreadJob.assertCommits;
import static dev.ucc.managed.ThreadJob.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.Pending;
import dev.ucc.Plan;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.UccException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.Optional;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManagerTest {
  @Test
  void allTakeOneStateBeforeTheFirstStepAndAllTakePartInIt() {
    try (ThreadJob job = new ThreadJob(3, builder -> builder.minReplicas(3))) {
      job.each(
          replica -> {
            replica.manager.startQuorum();
            long weight = replica.weight;
            Team team = replica.manager.team();
            assertEquals(weight, team.allreduce(weight, ReduceOp.MIN));
            assertEquals(weight, team.allreduce(weight, ReduceOp.MAX));
            assertEquals(3, team.size());
            float[] gradients = {team.rank(), 6};
            replica.manager.allreduce(Buffer.of(gradients)).await();
            assertArrayEquals(new float[] {1, 6}, gradients);
            assertCommits(replica.manager);
            assertEquals(1, replica.manager.currentStep());
          });
    }
  }

  @Test
  void startQuorumDoesNotWaitForTheOthers() {
    try (ThreadJob job = ThreadJob.running(2)) {
      job.replicas.forEach(replica -> replica.manager.startQuorum());
      job.each(replica -> assertCommits(replica.manager));
    }
  }

  @Test
  void oneMembersErrorEndsAllCallsAndFailsTheStepEverywhere() {
    try (ThreadJob job = ThreadJob.running(3)) {
      Phaser posted = new Phaser(3);
      job.step(
          replica -> {
            Manager manager = replica.manager;
            if (replica.id == 1) {
              posted.arriveAndAwaitAdvance();
              manager.reportError(new IOException("bad batch"));
            } else {
              ManagedWork<Long> work = manager.allreduce(Buffer.of(new int[9])).then(Buffer::count);
              posted.arriveAndAwaitAdvance();
              assertEquals(Optional.empty(), work.get());
            }
            manager.team().barrier();
            assertFails(manager, "bad batch");
            assertEquals(1, manager.currentStep());
          });
      job.commitStep();
    }
  }

  @Test
  void errorAfterTheCollectivesFailsTheStepEverywhere() {
    try (ThreadJob job = ThreadJob.running(2)) {
      job.step(
          replica -> {
            replica.manager.allreduce(Buffer.of(new int[1])).then(_ -> 1 / replica.id);
            assertFails(replica.manager, "by zero");
          });
    }
  }

  @ParameterizedTest
  @CsvSource({"0, shm", "2, shm", "0, tcp"})
  void survivorsLoseOneStepAndTheirBuffersAreLeftAlone(int leaver, String transport) {
    try (ThreadJob job = new ThreadJob(3, builder -> builder.set("UCC_TLS", transport))) {
      job.commitStep();
      Phaser posted = new Phaser(3);
      job.step(
          replica -> {
            if (replica.id == leaver) {
              posted.arriveAndAwaitAdvance();
              replica.manager.close();
              return;
            }
            try (Arena arena = Arena.ofShared()) {
              Buffer buffer = Buffer.of(arena.allocate(4 << 20), DataType.FLOAT32);
              ManagedWork<Buffer> work = replica.manager.allreduce(buffer);
              posted.arriveAndAwaitAdvance();
              assertFalse(replica.manager.shouldCommit());
              assertTrue(work.test());
            }
          });
      job.replicas.remove(leaver);
      job.step(
          replica -> {
            assertEquals(2, replica.manager.team().allreduce(1L, ReduceOp.SUM));
            assertCommits(replica.manager);
            assertEquals(2, replica.manager.currentStep());
          });
    }
  }

  @Test
  void teamServesConfinedMemoryMessagesAndPlansAcrossQuorums() {
    try (ThreadJob job = ThreadJob.running(2)) {
      job.step(
          replica -> {
            Team team = replica.manager.team();
            int[] sum = {0};
            Plan plan = team.prepare(Collective.allreduce(Buffer.of(sum), ReduceOp.SUM));
            team.abort("for a new quorum");
            assertFalse(replica.manager.shouldCommit());
            replica.manager.startQuorum();
            sum[0] = 4;
            plan.run();
            plan.post().await();
            assertEquals(16, sum[0]);
            try (Arena arena = Arena.ofConfined()) {
              team.allreduce(Buffer.of(arena.allocate(8), DataType.INT64), ReduceOp.SUM);
            }
            int peer = 1 - team.rank();
            int[] got = {-1};
            Pending<Status> receive = team.postReceive(Buffer.of(got), Team.ANY_SOURCE, 5);
            team.send(Buffer.of(new int[] {team.rank()}), peer, 5);
            assertEquals(peer, receive.get().source());
            assertEquals(peer, got[0]);
            assertCommits(replica.manager);
          });
    }
  }

  @Test
  void mismatchIsRecordedAndNotThrown() {
    try (ThreadJob job = ThreadJob.running(2)) {
      job.step(
          replica -> {
            replica.manager.team().allreduce(Buffer.of(new int[1 + replica.id]), ReduceOp.SUM);
            assertFails(replica.manager, "allreduce");
          });
      job.commitStep();
    }
  }

  @Test
  void rootsThatDifferInAStepsLastCallFailIt() {
    try (ThreadJob job = new ThreadJob(2, builder -> builder.set("UCC_TLS", "tcp"))) {
      job.step(
          replica -> {
            replica.manager.team().broadcast(Buffer.of(new int[1]), replica.id);
            assertFalse(replica.manager.shouldCommit());
          });
      job.commitStep();
    }
  }

  @Test
  void closeFromAnotherThreadEndsABlockedCall() throws InterruptedException {
    try (ThreadJob job = ThreadJob.running(2)) {
      job.replicas.forEach(replica -> replica.manager.startQuorum());
      Manager manager = job.replicas.getLast().manager;
      Request barrier = manager.team().post(Collective.barrier());
      Thread closer = Thread.ofPlatform().daemon().start(manager::close);
      barrier.await();
      closer.join();
      ThreadJob.assertSays("closed", manager.errored().orElseThrow());
      assertFalse(job.replicas.getFirst().manager.shouldCommit());
    }
  }

  @Test
  void interruptFailsTheStepAndEndsTheLoop() {
    try (ThreadJob job = ThreadJob.running(2)) {
      Manager manager = job.replicas.getFirst().manager;
      manager.startQuorum();
      Thread.currentThread().interrupt();
      try {
        assertFails(manager, "interrupted");
        assertThrows(UccException.class, manager::startQuorum);
      } finally {
        assertTrue(Thread.interrupted());
      }
      manager.startQuorum();
      job.replicas.getLast().manager.startQuorum();
      job.each(replica -> assertCommits(replica.manager));
    }
  }
}
