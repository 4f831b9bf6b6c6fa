package dev.ucc.training;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataParallelTest {
  /** With 5 ranks, the last batch of 3 samples leaves two without any. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void anyNumberOfRanksTrainsTheModelOfOneThread(int ranks) {
    Regression expected = Regression.sequential(22);
    List<Long> digests =
        Ucc.builder()
            .callLocal(
                ranks,
                world -> {
                  Regression model = new Regression();
                  model.weights[3] = world.rank(); // The first weights are rank 0's.
                  try (DataParallel training = model.builder().build(world)) {
                    while (training.epoch() < 2) {
                      model.step(training);
                    }
                    model.assertLike(expected);
                    assertEquals(expected.loss[0], model.loss[0], 1e-12);
                    assertEquals(List.of(22L, 3L), List.of(training.step(), training.samples()));
                    return training.digest();
                  }
                });
    assertEquals(1, Set.copyOf(digests).size());
  }

  @Test
  void gradientsAccumulateOverSeveralBatches() {
    Regression expected = new Regression();
    EpochSampler sampler = Regression.sampler();
    for (int step = 0; step < 4; step++) {
      expected.compute(
          IntStream.range(3 * step, 3 * step + 3)
              .flatMap(batch -> IntStream.of(Regression.indices(sampler.share(batch, 0, 1))))
              .toArray());
      expected.update();
    }
    Ucc.runLocal(
        3,
        world -> {
          Regression model = new Regression();
          try (DataParallel training = model.builder().build(world)) {
            while (training.epoch() < 1) {
              training.startStep();
              model.compute(
                  IntStream.range(0, 3)
                      .flatMap(_ -> IntStream.of(Regression.indices(training.nextBatch())))
                      .toArray());
              assertTrue(training.finishStep());
              model.update();
            }
          }
          model.assertLike(expected);
        });
  }

  @Test
  void aBucketTravelsAsSoonAsItAndThoseBeforeItAreReady() {
    CountDownLatch finished = new CountDownLatch(1);
    Ucc.runLocal(
        2,
        world -> {
          Regression model = new Regression();
          try (DataParallel training = model.parameters().bucketBytes(1).build(world)) {
            training.startStep();
            training.addSamples(1);
            Arrays.fill(model.gradient, world.rank());
            long before = world.context().statistics().calls();
            if (world.rank() == 0) {
              training.ready("head");
              assertEquals(before, world.context().statistics().calls());
              training.ready("tail");
              // The counts and both buckets complete, though this rank calls nothing more.
              while (world.context().statistics().calls() < before + 3) {
                Thread.onSpinWait();
              }
              finished.countDown();
            } else {
              training.ready("tail");
              training.ready("head");
              finished.await();
            }
            assertTrue(training.finishStep());
            assertArrayEquals(new double[] {0.5, 0.5, 0.5, 0.5, 0.5, 0.5}, model.gradient);
          }
        });
  }

  @Test
  void everyRealTypeAndSizeIsWeighed() {
    Ucc.runLocal(
        2,
        world -> {
          DataParallel.Builder builder = DataParallel.builder();
          List<Buffer> gradients = new ArrayList<>();
          for (DataType type : Reals.TYPES) {
            for (int count : new int[] {0, 5, 3000, 40_000}) {
              gradients.add(filled(type, count, world.rank() == 0 ? 8 : 4));
              builder.parameter(
                  type + " " + count, Reals.allocate(type, count), gradients.getLast());
            }
          }
          try (DataParallel training = builder.build(world)) {
            training.startStep();
            training.addSamples(world.rank() == 0 ? 1 : 3);
            assertTrue(training.finishStep());
          }
          for (Buffer each : gradients) {
            Buffer expected = filled(each.type(), (int) each.count(), 5);
            assertEquals(-1, expected.segment().mismatch(each.segment()), each.toString());
          }
        });
  }

  private static Buffer filled(DataType type, int count, float value) {
    double[] doubles = new double[count];
    float[] floats = new float[count];
    Arrays.fill(doubles, value);
    Arrays.fill(floats, value);
    Buffer buffer = Reals.allocate(type, count);
    buffer.copyFrom(type.equals(DataType.FLOAT64) ? Buffer.of(doubles) : Buffer.of(floats));
    return buffer;
  }

  @Test
  void ranksThatRunOutOfDataFollowTheOthers() {
    Regression expected = new Regression();
    for (int[] samples : new int[][] {{10, 20}, {11, 21}, {22}, {23}}) {
      expected.compute(samples);
      expected.update();
    }
    Ucc.runLocal(
        3,
        world -> {
          Regression model = new Regression();
          try (DataParallel training = model.builder().build(world)) {
            for (int i = 0; i < 2 * world.rank(); i++) {
              training.startStep();
              training.addSamples(1);
              model.compute(10 * world.rank() + i);
              assertTrue(training.finishStep());
              model.update();
            }
            training.join(model::update);
          }
          model.assertLike(expected);
        });
  }

  @Test
  void aRankThatLeavesWithoutJoiningFailsTheOthers() {
    Ucc.runLocal(
        2,
        world -> {
          Regression model = new Regression();
          try (DataParallel training = model.builder().build(world)) {
            if (world.rank() == 1) {
              assertThrows(UccException.class, () -> model.step(training));
            }
          }
        });
  }

  @Test
  void driftIsAnErrorThatNamesTheParameterAndTheRank() {
    Ucc.runLocal(
        3,
        world -> {
          Regression model = new Regression();
          try (DataParallel training = model.builder().build(world)) {
            for (int step = 0; step < 300; step++) {
              model.step(training);
            }
            model.weights[4] += world.rank() == 1 ? 1e-9 : 0;
            var drift =
                assertThrows(
                    ReplicaMismatchException.class,
                    () -> {
                      for (int step = 0; step < 300; step++) {
                        training.startStep();
                        training.addSamples(0);
                        assertFalse(training.finishStep());
                      }
                    });
            assertStarts("after step 512, tail on rank 1 differs from that on ranks 0, 2;", drift);
          }
        });
  }

  static void assertStarts(String start, Exception thrown) {
    assertTrue(thrown.getMessage().startsWith(start), thrown.getMessage());
  }

  @Test
  void ranksThatRegisterOrDrawDifferentlyAreTold() {
    Ucc.runLocal(
        2,
        world -> {
          Regression model = new Regression();
          var wider = model.builder().state("bias", Buffer.of(new float[1 + world.rank()]));
          assertStarts(
              "build: rank 1 has \"bias: float32[2]\" where rank 0 has \"bias: float32[1]\"",
              assertThrows(ReplicaMismatchException.class, () -> wider.build(world)));
          var seeded = model.builder().sampler(EpochSampler.shuffled(9, 3, world.rank()));
          assertThrows(ReplicaMismatchException.class, () -> seeded.build(world));
          try (DataParallel training = model.builder().build(world)) {
            training.startStep();
            for (int i = 0; i <= world.rank(); i++) {
              training.nextBatch();
            }
            assertThrows(ReplicaMismatchException.class, training::finishStep);
          }
        });
  }

  @Test
  void misuseIsRefused() {
    Buffer four = Buffer.of(new float[4]);
    Buffer ints = Buffer.of(new int[4]);
    var bad = IllegalArgumentException.class;
    assertThrows(bad, () -> DataParallel.builder().parameter("w", four, four.slice(0, 3)));
    assertThrows(bad, () -> DataParallel.builder().parameter("w", ints, ints));
    assertThrows(bad, () -> DataParallel.builder().state("w", four).state("w", ints));
    assertThrows(bad, () -> DataParallel.builder().diLoCo(0.7, 1));
    Ucc.runLocal(
        1,
        world -> {
          assertThrows(bad, () -> DataParallel.builder().build(world));
          assertStarts(
              "build: w and the gradient of w share memory",
              assertThrows(
                  bad, () -> DataParallel.builder().parameter("w", four, four).build(world)));
          try (DataParallel training = new Regression().builder().bucketBytes(1).build(world)) {
            assertThrows(IllegalStateException.class, training::nextBatch);
            training.startStep();
            assertThrows(IllegalStateException.class, training::startStep);
            assertThrows(IllegalStateException.class, training::finishStep);
            training.nextBatch();
            assertThrows(bad, () -> training.ready("tale"));
            training.ready("tail");
            assertThrows(IllegalStateException.class, () -> training.ready("tail"));
            assertThrows(IllegalStateException.class, training::nextBatch);
            assertTrue(training.finishStep());
          }
        });
  }

  @Test
  void aTensorMayMove() {
    Ucc.runLocal(
        2,
        world -> {
          Buffer value = Buffer.of(new float[1]);
          Buffer[] gradient = {Buffer.of(new float[1])};
          try (DataParallel training =
              DataParallel.builder().parameter("w", () -> value, () -> gradient[0]).build(world)) {
            for (int step = 0; step < 3; step++) {
              float[] moved = {step + 2 * world.rank()};
              gradient[0] = Buffer.of(moved);
              training.startStep();
              training.addSamples(1);
              training.finishStep();
              assertEquals(step + 1, moved[0]);
            }
          }
        });
  }

  /** The least of several blocks counts, since the compiler's own work allocates now and then. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWarmStepAllocatesNothing(boolean compressed) {
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    Ucc.runLocal(
        2,
        world -> {
          DataParallel.Builder builder =
              new Regression()
                  .builder()
                  .parameter("large", Buffer.of(new float[20_000]), Buffer.of(new float[20_000]))
                  .sampler(EpochSampler.shuffled(100, 7, 1));
          long least = Long.MAX_VALUE;
          try (DataParallel training = (compressed ? builder.bfloat16() : builder).build(world)) {
            for (int block = 0; block < 40 && world.allreduce(least, ReduceOp.MAX) > 0; block++) {
              long before = threads.getCurrentThreadAllocatedBytes();
              for (int step = 0; step < 256; step++) {
                training.startStep();
                training.nextBatch();
                training.ready("large");
                training.finishStep();
              }
              least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
          }
          assertEquals(0, least);
        });
  }
}
