package dev.ucc.tests.training;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Weights and gradients whose sums are exact, so that a checker can repeat any step. */
final class Model {
  static final int WEIGHTS = 1 << 16;

  final float[] weights = new float[WEIGHTS];

  /** Each process starts differently, so that a missed first copy shows. */
  Model(int process) {
    addGradient(process, weights);
  }

  /** Adds the gradient of one member's attempt at a step. */
  static void addGradient(long attempt, float[] sum) {
    long seed = attempt * 0x9E3779B97F4A7C15L;
    for (int i = 0; i < sum.length; i++) {
      sum[i] += (int) ((seed * (2 * i + 1)) >> 54);
    }
  }

  void apply(float[] average) {
    for (int i = 0; i < WEIGHTS; i++) {
      weights[i] -= average[i] / 64;
    }
  }

  /** Applies the average of the attempts' gradients, worked out in sequence. */
  void replay(Iterable<Long> attempts) {
    float[] average = new float[WEIGHTS];
    int count = 0;
    for (long attempt : attempts) {
      addGradient(attempt, average);
      count++;
    }
    for (int i = 0; i < WEIGHTS; i++) {
      average[i] /= count;
    }
    apply(average);
  }

  byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * WEIGHTS);
    bytes.asFloatBuffer().put(weights);
    return bytes.array();
  }

  long digest() {
    CRC32C sum = new CRC32C();
    sum.update(toBytes());
    return sum.getValue();
  }
}
