package dev.ucc.training;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.SparseRows;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.managed.Manager;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManagedTrainingTest {
  @TempDir Path folder;

  /** Rank 2 dies twice in the middle of a step, and the others wait for each restart. */
  @Test
  void everySampleCountsOnceAnEpochAcrossDeathsAndReturns() {
    Regression expected = Regression.sequential(33);
    int[][] counted = new int[3][Regression.SAMPLES];
    AtomicInteger failed = new AtomicInteger();
    AtomicInteger healed = new AtomicInteger();
    Ucc.runLocal(
        3,
        world -> {
          for (int life = world.rank() == 2 ? 0 : 2; life <= 2; life++) {
            Regression model = new Regression();
            try (DataParallel training =
                model
                    .builder()
                    .build(Manager.builder().maxConsecutiveFailures(Integer.MAX_VALUE))) {
              boolean dead = false;
              while (!dead && training.epoch() < 3) {
                training.startStep();
                int epoch = (int) training.epoch();
                int[] share = Regression.indices(training.nextBatch());
                model.compute(share);
                Manager manager = training.manager().orElseThrow();
                healed.addAndGet(training.rank() < 0 ? 1 : 0);
                dead = life < 2 && training.step() >= 5 + 12 * life && training.rank() >= 0;
                if (dead) {
                  manager.kill();
                  continue;
                } else if ((training.step() == 8 || training.step() == 20)
                    && manager.members() < 3) {
                  manager.reportError(new IllegalStateException("wait for the restart"));
                }
                if (training.finishStep()) {
                  model.update();
                  IntStream.of(share).forEach(sample -> counted[epoch][sample]++);
                } else {
                  failed.incrementAndGet();
                }
              }
              if (!dead) {
                model.assertLike(expected);
              }
            }
          }
        });
    assertTrue(failed.get() >= 4 && healed.get() >= 2, failed + " failed, " + healed + " healed");
    for (int[] epoch : counted) {
      assertTrue(IntStream.of(epoch).allMatch(times -> times == 1), Arrays.toString(epoch));
    }
  }

  private void train(int ranks, int steps, Consumer<Regression> check) {
    Ucc.runLocal(
        ranks,
        _ -> {
          Regression model = new Regression();
          try (DataParallel training =
              model.builder().build(Manager.builder().checkpoints(folder, 7))) {
            while (training.step() < steps) {
              model.step(training);
            }
          }
          check.accept(model);
        });
  }

  @Test
  void anotherNumberOfRanksResumesInTheMiddleOfAnEpoch() {
    train(2, 14, _ -> {});
    try (DataParallel loaded =
        new Regression().builder().build(Manager.builder().checkpoints(folder, 7))) {
      assertEquals(List.of(14L, 1L), List.of(loaded.step(), loaded.epoch()));
    }
    train(3, 30, model -> model.assertLike(Regression.sequential(30)));
  }

  @Test
  void aCheckpointOfAnotherModelIsRefusedByName() {
    train(1, 7, _ -> {});
    var other = new Regression().builder().state("bias", Buffer.of(new float[2]));
    var refusal =
        assertThrows(
            UccException.class, () -> other.build(Manager.builder().checkpoints(folder, 7)));
    assertTrue(
        refusal.getMessage().contains("where this program has \"bias: float32[2]\""),
        refusal.getMessage());
  }

  @Test
  void aFailedRoundOfLocalUpdatesIsTakenBack() {
    Ucc.runLocal(
        2,
        world -> {
          Regression model = new Regression();
          try (DataParallel training =
              model.parameters().diLoCo(0.7, 0.9).build(Manager.builder())) {
            for (int round = 0; round < 3; round++) {
              training.startStep();
              long before = training.digest();
              model.compute(Regression.indices(training.nextBatch()));
              model.update();
              if (round == 1 && world.rank() == 1) {
                training
                    .manager()
                    .orElseThrow()
                    .reportError(new IllegalStateException("a bad batch"));
              }
              assertEquals(round != 1, training.finishStep());
              assertEquals(round == 1, before == training.digest());
            }
          }
        });
  }

  @Test
  void driftEndsEveryMember() {
    Ucc.runLocal(
        3,
        world -> {
          Regression model = new Regression();
          try (DataParallel training = model.builder().build(Manager.builder())) {
            model.step(training);
            model.momentum[0] += world.rank() == 2 ? 1 : 0;
            DataParallelTest.assertStarts(
                "after step 1, momentum on rank 2 differs",
                assertThrows(ReplicaMismatchException.class, training::startStep));
          }
        });
  }

  @Test
  void aMemberThatHealsGetsTheResultsOfListsAndSparseRows() {
    CountDownLatch begun = new CountDownLatch(1);
    AtomicInteger checked = new AtomicInteger();
    Ucc.runLocal(
        2,
        world -> {
          if (world.rank() == 1) {
            begun.await();
          }
          try (Manager manager =
              Manager.builder().state(_ -> {}, _ -> {}).expectedMembers(1).build()) {
            for (boolean done = false; !done; ) {
              manager.startQuorum();
              int own = 5 + world.rank();
              int[][] lists = {{own}, {own}, {own}, {own}};
              Team team = manager.team();
              Request posted =
                  team.postAllreduce(
                      List.of(Buffer.of(lists[0]), Buffer.of(lists[1])), ReduceOp.SUM);
              team.broadcast(List.of(Buffer.of(lists[2]), Buffer.of(lists[3])), 0);
              SparseRows rows =
                  team.allreduce(
                      new SparseRows(new long[] {own}, Buffer.of(new int[] {own}), 1),
                      ReduceOp.SUM);
              posted.await();
              done = manager.members() == 2;
              assertTrue(manager.shouldCommit(), manager.errored().toString());
              assertArrayEquals(new int[][] {{5}, {5}, {5}, {5}}, lists);
              assertArrayEquals(new long[] {5}, rows.indices());
              assertEquals(5, rows.values().segment().get(ValueLayout.JAVA_INT, 0));
              checked.addAndGet(manager.isParticipating() ? 0 : 1);
              begun.countDown();
            }
          }
        });
    assertEquals(1, checked.get());
  }

  @Test
  void aDamagedStateIsRefusedAndNeverCrashesTheLoader() throws IOException {
    Buffer value = Buffer.of(new float[] {1, 2, 3});
    var tensors = List.of(new ReplicatedState.Named("w", () -> value));
    ReplicatedState state =
        new ReplicatedState(tensors, Regression.sampler(), null, new DeviceCopier(null));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    state.save(out);
    byte[] saved = out.toByteArray();
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      byte[] cut = Arrays.copyOf(saved, random.nextInt(saved.length));
      assertThrows(IOException.class, () -> state.load(new ByteArrayInputStream(cut)));
      byte[] changed = saved.clone();
      int headBytes = saved.length - Long.BYTES - (int) value.byteSize();
      changed[random.nextInt(headBytes)] ^= (byte) (1 << random.nextInt(8));
      assertThrows(IOException.class, () -> state.load(new ByteArrayInputStream(changed)));
    }
  }
}
