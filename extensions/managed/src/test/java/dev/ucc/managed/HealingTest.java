package dev.ucc.managed;

import static dev.ucc.managed.ThreadJob.assertCommits;
import static dev.ucc.managed.ThreadJob.assertFails;
import static dev.ucc.managed.ThreadJob.assertSays;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.managed.ThreadJob.Replica;
import dev.ucc.managed.state.StateStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HealingTest {
  private static void assertAllAlike(ThreadJob job, long weight) {
    for (Replica replica : job.replicas) {
      assertEquals(weight, replica.weight);
      assertEquals(job.replicas.getFirst().manager.currentStep(), replica.manager.currentStep());
    }
  }

  @Test
  void healerAddsNothingToAnyFormOfAllreduceAndGetsEveryResult() {
    try (ThreadJob job = ThreadJob.running(2)) {
      long weight = job.replicas.getFirst().weight;
      job.add();
      job.step(
          replica -> {
            boolean heals = replica.id == 2;
            Team team = replica.manager.team();
            assertEquals(heals ? -1 : replica.id, team.rank());
            assertEquals(2, team.size());
            assertEquals(!heals, replica.manager.isParticipating());
            long own = heals ? -50 : 3 + replica.id;
            short[] half = {Float.floatToFloat16(heals ? Float.NaN : 60000)};
            Request average = replica.manager.allreduce(Buffer.of(half).as(DataType.FLOAT16));
            long[] product = {0};
            Buffer factor = Buffer.of(new long[] {own});
            team.prepare(Collective.allreduce(factor, Buffer.of(product), ReduceOp.PROD)).post();
            assertEquals(3, team.allreduce(own, ReduceOp.MIN));
            assertEquals(-3.0, team.allreduce((double) -own, ReduceOp.MAX));
            long[] first = {own};
            double[] second = {(double) own};
            team.allreduce(List.of(Buffer.of(first), Buffer.of(second)), ReduceOp.SUM);
            assertThrows(IllegalArgumentException.class, () -> team.allreduce(1.0, ReduceOp.BOR));
            average.await();
            assertEquals(60000, Float.float16ToFloat(half[0]));
            assertCommits(replica.manager);
            assertEquals(List.of(12L, 7L, 7.0), List.of(product[0], first[0], second[0]));
          });
      assertAllAlike(job, weight);
      job.step(
          replica -> {
            assertEquals(3, replica.manager.team().allreduce(1L, ReduceOp.SUM));
            assertCommits(replica.manager);
          });
    }
  }

  @Test
  void healerGetsSharedResultsAndSitsOutTheRest() {
    try (ThreadJob job = ThreadJob.running(2)) {
      job.add();
      job.step(
          replica -> {
            Team team = replica.manager.team();
            byte[] own = {(byte) replica.id};
            assertArrayEquals(new byte[] {1}, team.broadcastBytes(own, 1));
            assertArrayEquals(new byte[] {1}, team.allgatherBytes(own).getLast());
            byte[] all = {-1, own[0], -1};
            team.allgatherv(Buffer.of(own), Buffer.of(all), new long[] {1, 1}, new long[] {2, 0});
            assertArrayEquals(new byte[] {1, own[0], 0}, all);
            int[] part = {-1};
            team.reduceScatter(Buffer.of(new int[] {1, 1}), Buffer.of(part), ReduceOp.SUM);
            assertEquals(team.rank() < 0 ? -1 : 2, part[0]);
            team.post(Collective.barrier()).await();
            if (team.rank() < 0) {
              assertEquals(Team.NO_RANK, team.receive(Buffer.of(part), 0, 0).source());
            }
            assertCommits(replica.manager);
          });
    }
  }

  @Test
  void healingGoesOnWhileThereAreTooFewParticipants() {
    try (ThreadJob job = ThreadJob.running(2)) {
      long weight = job.replicas.getFirst().weight;
      job.add(builder -> builder.minReplicas(3));
      job.step(replica -> assertFails(replica.manager, "too few participants"));
      assertAllAlike(job, weight);
      job.commitStep();
    }
  }

  @Test
  void memberThatWasLeftBehindLoadsOnlyAtTheEndOfItsStep() {
    try (ThreadJob job = new ThreadJob(3, builder -> builder, Duration.ofMillis(200))) {
      job.commitStep();
      Replica late = job.replicas.removeLast();
      long stale = late.weight;
      job.step(
          replica -> {
            assertCommits(replica.manager);
            replica.weight = 7;
          });
      job.replicas.add(late);
      job.each(
          replica -> {
            // The join timeout is short, so any step may leave a member out.
            for (boolean first = true; first || replica.manager.members() < 3; first = false) {
              replica.manager.startQuorum();
              ManagedWork<Buffer> work = replica.manager.allreduce(Buffer.of(new int[1]));
              assertEquals(Optional.of(1L), work.then(Buffer::count).get());
              if (first && replica.id == late.id) {
                assertEquals(-1, replica.manager.team().rank());
                assertEquals(stale, replica.weight);
              }
              assertCommits(replica.manager);
            }
          });
      assertAllAlike(job, 7);
    }
  }

  @Test
  void memberWithTheLatestCheckpointIsTheFirstDonor() {
    try (ThreadJob job = new ThreadJob(0)) {
      job.add(builder -> builder.expectedMembers(2).startingStep(3));
      job.add(builder -> builder.expectedMembers(2).startingStep(40));
      job.commitStep();
      assertAllAlike(job, 200);
      assertEquals(41, job.replicas.getFirst().manager.currentStep());
    }
  }

  @Test
  void memberWhoseLoadFailedHalfWayHealsAgain() {
    try (ThreadJob job = ThreadJob.running(1)) {
      Replica newcomer = job.add();
      StateLoader sound = newcomer.loader;
      newcomer.loader =
          _ -> {
            newcomer.weight = -1;
            throw new IOException("half-way");
          };
      job.step(replica -> assertFails(replica.manager, "half-way"));
      newcomer.loader = sound;
      job.step(
          replica -> {
            assertEquals(1, replica.manager.participants());
            assertCommits(replica.manager);
          });
      assertAllAlike(job, 100);
    }
  }

  @Test
  void stateOfASaverThatThrowsIsNeverLoaded() {
    try (ThreadJob job = ThreadJob.running(1)) {
      job.replicas.getFirst().saver =
          out -> {
            try (OutputStream closed = out) {
              closed.write(new byte[3 * StateStream.CHUNK_BYTES]);
              throw new IllegalStateException("cannot save");
            }
          };
      Replica newcomer = job.add();
      job.step(replica -> assertFails(replica.manager, "cannot save"));
      assertEquals(200, newcomer.weight);
      assertEquals(0, newcomer.manager.currentStep());
    }
  }

  @Test
  void anotherDonorTakesOverFromOneThatEndsHalfWay() {
    try (ThreadJob job = new ThreadJob(2, builder -> builder.compareStates(false))) {
      job.commitStep();
      long weight = job.replicas.getFirst().weight;
      AtomicInteger donor = new AtomicInteger(-1);
      for (Replica replica : job.replicas) {
        StateSaver sound = replica.saver;
        replica.saver =
            out -> {
              if (donor.compareAndSet(-1, replica.id)) {
                out.write(new byte[2 * StateStream.CHUNK_BYTES]);
                replica.manager.close();
              }
              sound.save(out);
            };
      }
      Replica newcomer = job.add();
      job.step(replica -> assertFalse(replica.manager.shouldCommit()));
      assertEquals(300, newcomer.weight);
      job.replicas.remove(donor.get());
      job.commitStep();
      assertAllAlike(job, weight);
    }
  }

  @Test
  void aDonorThatHasDriftedIsNamedAndNotCopied() {
    try (ThreadJob job = ThreadJob.running(3)) {
      long weight = job.replicas.getFirst().weight;
      job.replicas.getFirst().weight = weight + 1;
      Replica newcomer = job.add();
      job.step(replica -> assertFalse(replica.manager.shouldCommit()));
      assertSays("the state of member 0 has drifted", newcomer.manager.errored().orElseThrow());
      assertEquals(400, newcomer.weight);
      job.commitStep();
      assertAllAlike(job, weight);
    }
  }

  @Test
  void twoHoldersThatDifferBothEnd() {
    try (ThreadJob job = ThreadJob.running(2)) {
      job.replicas.getFirst().weight = -1;
      Replica newcomer = job.add();
      job.step(
          replica -> {
            if (replica.id == newcomer.id) {
              assertFalse(replica.manager.shouldCommit());
            } else {
              assertSays(
                  "member 0, member 1 differ",
                  assertThrows(UccException.class, replica.manager::shouldCommit));
            }
          });
      assertEquals(300, newcomer.weight);
    }
  }

  @Test
  void sharesCoverAllItemsAndAHealersIsEmpty() {
    try (ThreadJob job = ThreadJob.running(3)) {
      job.add();
      job.step(
          replica -> {
            int[] seen = new int[8];
            Share share = replica.manager.share(seen.length);
            assertEquals(List.of(2, 3, 3, 0).get(replica.id), share.size());
            share.forEach(item -> seen[item]++);
            replica.manager.allreduce(Buffer.of(seen), ReduceOp.SUM).await();
            assertArrayEquals(new int[] {1, 1, 1, 1, 1, 1, 1, 1}, seen);
            assertCommits(replica.manager);
          });
    }
  }

  @Test
  void memberThatCannotSpoolGivesUpBeforeTheOthers(@TempDir Path folder) throws IOException {
    try (ThreadJob job = ThreadJob.running(1)) {
      Path gone = Files.createDirectory(folder.resolve("gone"));
      Replica newcomer = job.add(builder -> builder.spoolDirectory(gone));
      Files.delete(gone);
      job.step(replica -> assertFails(replica.manager, "cannot keep the state in " + gone));
      job.step(replica -> assertFalse(replica.manager.shouldCommit()));
      job.step(
          replica -> {
            if (replica.id == newcomer.id) {
              assertSays(
                  "failed to heal",
                  assertThrows(UccException.class, replica.manager::shouldCommit));
            } else {
              assertFalse(replica.manager.shouldCommit());
            }
          });
      job.replicas.removeLast().manager.close();
      job.commitStep();
      assertTrue(job.replicas.getFirst().manager.errored().isEmpty());
    }
  }
}
