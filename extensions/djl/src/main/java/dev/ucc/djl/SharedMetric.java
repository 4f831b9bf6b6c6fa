package dev.ucc.djl;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.training.evaluator.Evaluator;
import ai.djl.training.listener.EvaluatorTrainingListener;
import ai.djl.training.loss.Loss;
import java.util.Arrays;

/**
 * A loss or an evaluator whose value for the training epoch covers all ranks' samples. Its other
 * accumulators stay this rank's.
 */
final class SharedMetric extends Loss {
  private static final String BATCH = "ucc/batch";
  private static final String EPOCH = EvaluatorTrainingListener.TRAIN_EPOCH;

  /** The mean over this rank's samples in the step, and then over all ranks'. */
  final double[] mean = {0};

  private final Evaluator own;
  private long batchSamples;
  private long stepSamples;
  private double epochSum;
  private long epochSamples;

  SharedMetric(Evaluator own) {
    super(own.getName());
    this.own = own;
    own.addAccumulator(BATCH);
  }

  /** Gives the weight of the next update. */
  void beginBatch(long samples) {
    batchSamples = samples;
  }

  /** Takes the samples of all ranks, or 0 if the step does not count. */
  void endStep(long samples) {
    epochSum += samples > 0 ? mean[0] * samples : 0;
    epochSamples += samples;
    mean[0] = 0;
    stepSamples = 0;
  }

  @Override
  public NDArray evaluate(NDList labels, NDList predictions) {
    return own.evaluate(labels, predictions);
  }

  @Override
  public void addAccumulator(String key) {
    own.addAccumulator(key);
  }

  @Override
  public void updateAccumulators(String[] keys, NDList labels, NDList predictions) {
    if (batchSamples == 0 || !Arrays.asList(keys).contains(EPOCH)) {
      own.updateAccumulators(keys, labels, predictions);
      return;
    }
    String[] withBatch = Arrays.copyOf(keys, keys.length + 1);
    withBatch[keys.length] = BATCH;
    own.resetAccumulator(BATCH);
    own.updateAccumulators(withBatch, labels, predictions);
    stepSamples += batchSamples;
    mean[0] += (own.getAccumulator(BATCH) - mean[0]) * batchSamples / stepSamples;
  }

  @Override
  public void resetAccumulator(String key) {
    own.resetAccumulator(key);
    if (key.equals(EPOCH)) {
      epochSum = 0;
      epochSamples = 0;
    }
  }

  @Override
  public float getAccumulator(String key) {
    return key.equals(EPOCH) ? (float) (epochSum / epochSamples) : own.getAccumulator(key);
  }
}
