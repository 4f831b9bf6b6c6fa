package dev.ucc.training;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;

/** What this rank has done in a step, and the sums over all ranks that the averages need. */
final class StepCounts {
  private static final int SAMPLES = 0;
  private static final int RANKS = 1;
  private static final int JOINED = 2;
  private static final int BATCHES = 3;
  private static final int SQUARED_BATCHES = 4;

  /** This rank's samples, or -1 if it has not said. */
  long samples;

  /** The batches that this rank has drawn from the sampler. */
  long batches;

  /** Whether this rank has run out of data. */
  boolean joined;

  private boolean summed;
  private final long[] sums = new long[5];
  private final Collective sum = Collective.allreduce(Buffer.of(sums), ReduceOp.SUM);

  void reset() {
    samples = -1;
    batches = 0;
    joined = false;
    summed = false;
  }

  boolean areSummed() {
    return summed;
  }

  /** Takes the sums, once a step. */
  void sum(Replicas replicas) {
    if (summed) {
      return;
    }
    summed = true;
    sums[SAMPLES] = samples;
    sums[RANKS] = 1;
    sums[JOINED] = joined ? 1 : 0;
    sums[BATCHES] = batches;
    sums[SQUARED_BATCHES] = batches * batches;
    replicas.team().run(sum);
    if (replicas.hasFailed()) {
      sums[SAMPLES] = 0;
    } else if (sums[SQUARED_BATCHES] * sums[RANKS] != sums[BATCHES] * sums[BATCHES]) {
      // The variance is 0 only if all are equal.
      throw replicas.mismatch(
          "the ranks have called nextBatch different numbers of times in one step, this one %d times; all must, even with empty shares"
              .formatted(batches));
    }
  }

  long allSamples() {
    return sums[SAMPLES];
  }

  /** Returns the factor that makes the plain average over the ranks one over the samples. */
  double weight() {
    return (double) (samples * sums[RANKS]) / sums[SAMPLES];
  }

  /** Returns how many batches each participant has drawn, also to a member that heals. */
  long agreedBatches() {
    return sums[BATCHES] / sums[RANKS];
  }

  boolean allJoined() {
    return sums[JOINED] == sums[RANKS];
  }
}
