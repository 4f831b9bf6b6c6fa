package bench;

import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.core.Linear;
import ai.djl.nn.pooling.Pool;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.EasyTrain;
import ai.djl.training.TrainingConfig;
import ai.djl.training.dataset.ArrayDataset;
import ai.djl.training.loss.Loss;
import ai.djl.translate.TranslateException;
import dev.ucc.djl.DataParallelTrainer;
import java.io.IOException;

/** Trains a convolutional network for one epoch of random images, to be timed from outside. */
public final class ConvolutionEpoch {
  private static final int SAMPLES = 60_000;

  private ConvolutionEpoch() {}

  public static void main(String[] args) throws IOException, TranslateException {
    Engine.getInstance().setRandomSeed(1);
    SequentialBlock block = new SequentialBlock();
    for (int filters : new int[] {32, 64, 64}) {
      block.add(Conv2d.builder().setKernelShape(new Shape(3, 3)).setFilters(filters).build());
      block.add(Activation.reluBlock());
    }
    block.add(Pool.globalAvgPool2dBlock()).add(Linear.builder().setUnits(10).build());
    try (Model model = Model.newInstance("convolutions")) {
      model.setBlock(block);
      NDManager arrays = model.getNDManager();
      ArrayDataset data =
          new ArrayDataset.Builder()
              .setData(arrays.randomUniform(0, 1, new Shape(SAMPLES, 1, 28, 28)))
              .optLabels(arrays.arange(SAMPLES).mod(10))
              .setSampling(64, true)
              .build();
      TrainingConfig config = new DefaultTrainingConfig(Loss.softmaxCrossEntropyLoss());
      try (DataParallelTrainer trainer = new DataParallelTrainer(model, config)) {
        trainer.initialize(new Shape(1, 1, 28, 28));
        EasyTrain.fit(trainer, 1, trainer.shard(data), null);
      }
    }
  }
}
