package dev.ucc.training;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.ucc.Buffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A linear model with momentum, whose sample number i has fixed features. */
final class Regression {
  static final int SAMPLES = 103;
  static final int BATCH = 10;
  static final int WIDTH = 6;

  final double[] weights = new double[WIDTH];
  final double[] gradient = new double[WIDTH];
  final double[] momentum = new double[WIDTH];
  final double[] loss = {0};

  /** A running mean of the first feature, which the forward pass changes. */
  final double[] runningMean = {0};

  static EpochSampler sampler() {
    return EpochSampler.shuffled(SAMPLES, BATCH, 7);
  }

  static int[] indices(Samples share) {
    return IntStream.range(0, share.size()).map(share::get).toArray();
  }

  DataParallel.Builder builder() {
    return parameters().state("momentum", Buffer.of(momentum));
  }

  DataParallel.Builder parameters() {
    return DataParallel.builder()
        .parameter("head", Buffer.of(weights).slice(0, 2), Buffer.of(gradient).slice(0, 2))
        .parameter("tail", Buffer.of(weights).slice(2, 4), Buffer.of(gradient).slice(2, 4))
        .statistic("mean", Buffer.of(runningMean))
        .metric("loss", Buffer.of(loss))
        .sampler(sampler());
  }

  private static double feature(int sample, int j) {
    return Math.sin((sample + 1) * (j + 1.5));
  }

  /** Leaves means, which are NaN for no samples. */
  void compute(int... samples) {
    Arrays.fill(gradient, 0);
    double squares = 0;
    double first = 0;
    for (int sample : samples) {
      double error = 0;
      for (int j = 0; j < WIDTH; j++) {
        error += (weights[j] - j) * feature(sample, j);
      }
      for (int j = 0; j < WIDTH; j++) {
        gradient[j] += error * feature(sample, j);
      }
      squares += error * error;
      first += feature(sample, 0);
    }
    Arrays.setAll(gradient, j -> gradient[j] / samples.length);
    loss[0] = squares / samples.length;
    runningMean[0] = 0.9 * runningMean[0] + 0.1 * first / samples.length;
  }

  void update() {
    for (int j = 0; j < WIDTH; j++) {
      momentum[j] = 0.5 * momentum[j] + gradient[j];
      weights[j] -= 0.02 * momentum[j];
    }
  }

  /** Returns the model after so many whole batches in one thread. */
  static Regression sequential(int batches) {
    Regression model = new Regression();
    EpochSampler sampler = sampler();
    for (int batch = 0; batch < batches; batch++) {
      model.compute(indices(sampler.share(batch, 0, 1)));
      model.update();
    }
    return model;
  }

  void step(DataParallel training) {
    training.startStep();
    compute(indices(training.nextBatch()));
    if (training.finishStep()) {
      update();
    }
  }

  void assertLike(Regression expected) {
    assertArrayEquals(expected.weights, weights, 1e-12);
    assertArrayEquals(expected.momentum, momentum, 1e-12);
    assertArrayEquals(expected.runningMean, runningMean, 1e-12);
  }
}
