package dev.ucc.training;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.Ucc;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways to send less, each beside the same arithmetic in one thread. */
class SlowNetworkTest {
  private static final int RANKS = 3;

  private static double bfloat16(double value) {
    Buffer half = Buffer.of(new short[1]).as(DataType.BFLOAT16);
    float[] single = {(float) value};
    half.copyFrom(Buffer.of(single));
    Buffer.of(single).copyFrom(half);
    return single[0];
  }

  @Test
  void bfloat16GivesTheBitsOfASimulation() {
    Regression expected = new Regression();
    float[][] lost = new float[2][Regression.WIDTH];
    EpochSampler sampler = Regression.sampler();
    for (int batch = 0; batch < 33; batch++) {
      float[] sum = new float[Regression.WIDTH];
      int total = sampler.share(batch, 0, 1).size();
      for (int rank = 0; rank < 2; rank++) {
        int[] share = Regression.indices(sampler.share(batch, rank, 2));
        expected.compute(share);
        for (int j = 0; j < sum.length; j++) {
          double exact = expected.gradient[j] * (2.0 * share.length / total) + lost[rank][j];
          sum[j] += (float) bfloat16(exact);
          lost[rank][j] = (float) (exact - bfloat16(exact));
        }
      }
      Arrays.setAll(expected.gradient, j -> bfloat16(sum[j] / 2));
      expected.update();
    }
    Ucc.runLocal(
        2,
        world -> {
          Regression model = new Regression();
          try (DataParallel training = model.builder().bfloat16().build(world)) {
            while (training.epoch() < 3) {
              model.step(training);
            }
          }
          assertArrayEquals(expected.weights, model.weights);
        });
  }

  @Test
  void whatRoundingLosesArrivesLaterAndAnOverflowIsForgotten() {
    float own = 1 + 0x1p-10f; // As bfloat16 it is 1.
    Ucc.runLocal(
        2,
        world -> {
          float[] gradient = new float[5000];
          var builder =
              DataParallel.builder()
                  .parameter("w", Buffer.of(gradient.clone()), Buffer.of(gradient));
          try (DataParallel training = builder.bfloat16().build(world)) {
            double sum = 0;
            for (int step = 0; step <= 64; step++) {
              Arrays.fill(gradient, step == 0 ? Float.POSITIVE_INFINITY : own);
              training.startStep();
              training.addSamples(1);
              training.finishStep();
              sum += step == 0 ? 0 : gradient[4999];
            }
            assertEquals(64.0 * own, sum);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void localUpdatesGiveTheModelOfASimulation(boolean diLoCo) {
    int updates = 4;
    double rate = diLoCo ? 0.7 : 1;
    double momentum = diLoCo ? 0.9 : 0;
    List<Regression> ranks = Stream.generate(Regression::new).limit(RANKS).toList();
    double[] expected = new double[Regression.WIDTH];
    double[] velocity = new double[Regression.WIDTH];
    EpochSampler sampler = Regression.sampler();
    for (int round = 0; round < 6; round++) {
      double[] change = new double[Regression.WIDTH];
      int total = 0;
      for (int rank = 0; rank < RANKS; rank++) {
        Regression model = ranks.get(rank);
        System.arraycopy(expected, 0, model.weights, 0, expected.length);
        int samples = 0;
        for (int batch = round * updates; batch < (round + 1) * updates; batch++) {
          int[] share = Regression.indices(sampler.share(batch, rank, RANKS));
          model.compute(share);
          model.update();
          samples += share.length;
        }
        for (int j = 0; j < change.length; j++) {
          change[j] += samples * (expected[j] - model.weights[j]);
        }
        total += samples;
      }
      for (int j = 0; j < change.length; j++) {
        velocity[j] = momentum * velocity[j] + change[j] / total;
        expected[j] -= rate * (change[j] / total + momentum * velocity[j]);
      }
    }
    Ucc.runLocal(
        RANKS,
        world -> {
          Regression model = new Regression();
          var builder =
              diLoCo ? model.parameters().diLoCo(rate, momentum) : model.parameters().localSgd();
          try (DataParallel training = builder.build(world)) {
            while (training.step() < 6) {
              training.startStep();
              for (int i = 0; i < updates; i++) {
                model.compute(Regression.indices(training.nextBatch()));
                training.ready("tail");
                model.update();
              }
              assertTrue(training.finishStep());
            }
          }
          assertArrayEquals(expected, model.weights, 1e-12);
        });
  }
}
