package dev.ucc.djl;

import ai.djl.Model;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Parameter;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.EasyTrain;
import ai.djl.training.Trainer;
import ai.djl.training.dataset.ArrayDataset;
import ai.djl.training.dataset.Batch;
import ai.djl.training.dataset.Dataset;
import ai.djl.training.evaluator.Accuracy;
import ai.djl.training.listener.TrainingListener;
import ai.djl.training.loss.Loss;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import ai.djl.translate.TranslateException;
import ai.djl.util.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;

/** Small models and data, for ranks that are threads. */
final class Networks {
  static final int SAMPLES = 61;
  static final int INPUTS = 5;

  /** DJL's PyTorch engine lets one thread of a JVM collect gradients at a time. */
  static final Object COLLECTING = new Object();

  private Networks() {}

  /** Returns a model with two layers, after batch normalisation if that is wanted. */
  static Model model(boolean normalised) {
    SequentialBlock block = new SequentialBlock();
    if (normalised) {
      block.add(BatchNorm.builder().build());
    }
    block
        .add(Linear.builder().setUnits(8).build())
        .add(Activation.tanhBlock())
        .add(Linear.builder().setUnits(2).build());
    Model model = Model.newInstance("test");
    model.setBlock(block);
    return model;
  }

  static DefaultTrainingConfig config(long seed) {
    Random random = new Random(seed);
    return new DefaultTrainingConfig(Loss.softmaxCrossEntropyLoss())
        .optInitializer(
            (manager, shape, _) -> manager.create(floats(random, (int) shape.size()), shape),
            Parameter.Type.WEIGHT)
        .optOptimizer(
            Optimizer.adam()
                .optLearningRateTracker(
                    Tracker.factor().setBaseValue(0.02f).setFactor(0.95f).build())
                .build())
        .addEvaluator(new Accuracy())
        .addTrainingListeners(TrainingListener.Defaults.basic());
  }

  static float[] floats(Random random, int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }

  static ArrayDataset data(Model model, int batch, boolean shuffled) {
    NDArray inputs =
        model
            .getNDManager()
            .create(floats(new Random(3), SAMPLES * INPUTS), new Shape(SAMPLES, INPUTS));
    return new ArrayDataset.Builder()
        .setData(inputs)
        .optLabels(inputs.get(":, 0").gt(0).toType(ai.djl.ndarray.types.DataType.INT64, false))
        .setSampling(batch, shuffled)
        .build();
  }

  static void initialize(Trainer trainer) {
    synchronized (COLLECTING) {
      trainer.initialize(new Shape(1, INPUTS));
    }
  }

  /** Does what {@link EasyTrain#fit} does, and returns each epoch's loss and accuracy. */
  static List<Float> fit(Trainer trainer, int epochs, Dataset data, Runnable beforeStep)
      throws IOException, TranslateException {
    List<Float> curve = new ArrayList<>();
    for (int epoch = 0; epoch < epochs; epoch++) {
      for (Batch batch : trainer.iterateDataset(data)) {
        synchronized (COLLECTING) {
          EasyTrain.trainBatch(trainer, batch);
        }
        beforeStep.run();
        trainer.step();
        batch.close();
      }
      trainer.notifyListeners(listener -> listener.onEpoch(trainer));
      curve.add(trainer.getTrainingResult().getTrainLoss());
      curve.add(trainer.getTrainingResult().getTrainEvaluation("Accuracy"));
    }
    return curve;
  }

  static float[] parameters(Model model) {
    NDList all = new NDList();
    model
        .getBlock()
        .getParameters()
        .values()
        .forEach(each -> all.add(each.getArray().stopGradient().flatten()));
    return NDArrays.concat(all).toFloatArray();
  }

  /** Opens each step by an empty batch, so that no rank waits for another while it collects. */
  static Dataset meetingEarly(Dataset data, Trainer trainer) {
    return new Dataset() {
      @Override
      public Iterable<Batch> getData(NDManager manager) throws IOException, TranslateException {
        Iterator<Batch> batches = data.getData(manager).iterator();
        return () ->
            new Iterator<>() {
              @Override
              public boolean hasNext() {
                return batches.hasNext();
              }

              @Override
              public Batch next() {
                trainer.forward(new NDList(manager.zeros(new Shape(0, INPUTS))));
                return batches.next();
              }
            };
      }

      @Override
      public void prepare(Progress progress) {}
    };
  }
}
