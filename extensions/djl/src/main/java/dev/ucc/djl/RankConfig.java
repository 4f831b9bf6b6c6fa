package dev.ucc.djl;

import ai.djl.Model;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.Trainer;
import ai.djl.training.TrainingConfig;
import ai.djl.training.listener.LoggingTrainingListener;
import ai.djl.training.listener.SaveModelTrainingListener;
import ai.djl.training.listener.TrainingListener;
import java.util.Arrays;

/** Makes one rank's configuration from that of a single process. */
final class RankConfig {
  private RankConfig() {}

  /** Also gives the model its initializers, as {@link Model#newTrainer} does. */
  static TrainingConfig of(Model model, TrainingConfig config) {
    String engine = model.getNDManager().getEngine().getEngineName();
    if (!engine.equals("PyTorch")) {
      throw new IllegalArgumentException(
          "the model's engine is " + engine + "; it must be PyTorch");
    } else if (config.getDevices().length != 1) {
      throw new IllegalArgumentException(
          "a rank trains on one device, not on %s; start a rank for each, and name it in optDevices"
              .formatted(Arrays.toString(config.getDevices())));
    }
    DefaultTrainingConfig own =
        new DefaultTrainingConfig(new SharedMetric(config.getLossFunction()))
            .optOptimizer(config.getOptimizer())
            .optDevices(config.getDevices())
            .optExecutorService(config.getExecutorService());
    config.getInitializers().forEach(pair -> own.optInitializer(pair.getKey(), pair.getValue()));
    model.newTrainer(own).close();
    config.getEvaluators().forEach(each -> own.addEvaluator(new SharedMetric(each)));
    for (TrainingListener each : config.getTrainingListeners()) {
      boolean once =
          each instanceof SaveModelTrainingListener || each instanceof LoggingTrainingListener;
      own.addTrainingListeners(once ? new OnLeader(each) : each);
    }
    return own;
  }

  /** Keeps the ranks from writing one file, or one screen, at once. */
  private record OnLeader(TrainingListener listener) implements TrainingListener {
    private static boolean leads(Trainer trainer) {
      return ((Leader) trainer).isLeader();
    }

    /** This comes before the trainer has a rank. */
    @Override
    public void onTrainingBegin(Trainer trainer) {
      listener.onTrainingBegin(trainer);
    }

    @Override
    public void onEpoch(Trainer trainer) {
      if (leads(trainer)) {
        listener.onEpoch(trainer);
      }
    }

    @Override
    public void onTrainingBatch(Trainer trainer, BatchData batch) {
      if (leads(trainer)) {
        listener.onTrainingBatch(trainer, batch);
      }
    }

    @Override
    public void onValidationBatch(Trainer trainer, BatchData batch) {
      if (leads(trainer)) {
        listener.onValidationBatch(trainer, batch);
      }
    }

    @Override
    public void onTrainingEnd(Trainer trainer) {
      if (leads(trainer)) {
        listener.onTrainingEnd(trainer);
      }
    }
  }
}
