package example;

import static ai.djl.ndarray.types.DataType.FLOAT32;
import static ai.djl.ndarray.types.DataType.INT64;
import static ai.djl.ndarray.types.DataType.UINT8;

import ai.djl.Device;
import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.core.Linear;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.EasyTrain;
import ai.djl.training.Trainer;
import ai.djl.training.TrainingConfig;
import ai.djl.training.TrainingResult;
import ai.djl.training.dataset.ArrayDataset;
import ai.djl.training.evaluator.Accuracy;
import ai.djl.training.listener.TrainingListener;
import ai.djl.training.listener.TrainingListenerAdapter;
import ai.djl.training.loss.Loss;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import ai.djl.translate.TranslateException;
import dev.ucc.djl.DataParallelTrainer;
import dev.ucc.managed.Manager;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/**
 * Trains a network with two hidden layers on Fashion-MNIST, whose four files are in a folder.
 *
 * <pre>
 * examples/djl/run -n 2 examples/djl/FashionMnist.java FOLDER [--epochs N] [--checkpoints FOLDER]
 * </pre>
 *
 * With a folder for checkpoints it runs under a manager, and outlives dead ranks.
 */
public final class FashionMnist {
  private static final String USAGE =
      "usage: FashionMnist FOLDER [--epochs N] [--checkpoints FOLDER]";
  private static final int SIDE = 28;
  private static final int BATCH = 128;

  private FashionMnist() {}

  public static void main(String[] args) throws TranslateException {
    // DJL would otherwise call outside addresses when it starts.
    System.setProperty("ai.djl.offline", "true");
    System.setProperty("OPT_OUT_TRACKING", "true");
    int epochs = 6;
    Manager.Builder manager = null;
    if (args.length % 2 == 0) {
      fail(USAGE);
    }
    for (int i = 1; i < args.length; i += 2) {
      if (args[i].equals("--epochs") && args[i + 1].matches("[1-9][0-9]{0,5}")) {
        epochs = Integer.parseInt(args[i + 1]);
      } else if (args[i].equals("--checkpoints")) {
        manager = Manager.builder().checkpoints(Path.of(args[i + 1]), 200);
      } else {
        fail(args[i] + " " + args[i + 1] + " is no option; " + USAGE);
      }
    }
    try {
      train(Path.of(args[0]), epochs, manager);
    } catch (IOException e) {
      fail(e.getMessage());
    }
  }

  private static void fail(String message) {
    System.err.println(message);
    System.exit(2);
  }

  private static void train(Path folder, int epochs, Manager.Builder manager)
      throws IOException, TranslateException {
    Engine.getInstance().setRandomSeed(1);
    try (Model model = Model.newInstance("fashion", Device.cpu())) {
      ArrayDataset trainingSet = read(model.getNDManager(), folder, "train", true);
      ArrayDataset testSet = read(model.getNDManager(), folder, "t10k", false);
      model.setBlock(
          new SequentialBlock()
              .add(pixels -> new NDList(pixels.head().toType(FLOAT32, false).div(255)))
              .add(Linear.builder().setUnits(256).build())
              .add(Activation.reluBlock())
              .add(Linear.builder().setUnits(128).build())
              .add(Activation.reluBlock())
              .add(Linear.builder().setUnits(10).build()));
      Tracker rate =
          Tracker.factor().setBaseValue(0.002f).setFactor(0.999f).optMinValue(0.0001f).build();
      TrainingConfig config =
          new DefaultTrainingConfig(Loss.softmaxCrossEntropyLoss())
              .optOptimizer(Optimizer.adam().optLearningRateTracker(rate).build())
              .optDevices(new Device[] {Device.cpu()})
              .addEvaluator(new Accuracy())
              .addTrainingListeners(TrainingListener.Defaults.basic())
              .addTrainingListeners(new Report());
      try (DataParallelTrainer trainer =
          manager == null
              ? new DataParallelTrainer(model, config)
              : new DataParallelTrainer(model, config, manager)) {
        trainer.initialize(new Shape(1, SIDE * SIDE));
        EasyTrain.fit(trainer, epochs, trainer.shard(trainingSet), testSet);
        System.out.printf(
            "rank %s digest %016x%n",
            System.getenv().getOrDefault("UCC_RANK", "0"), trainer.digest());
      }
    }
  }

  /** Prints each quarter of an epoch, and its result. */
  private static final class Report extends TrainingListenerAdapter {
    private int epoch = 1;
    private long quarters;

    @Override
    public void onTrainingBatch(Trainer trainer, BatchData data) {
      long now = 4 * data.getBatch().getProgress() / data.getBatch().getProgressTotal();
      if (now > quarters && now < 4 && ((DataParallelTrainer) trainer).isLeader()) {
        System.out.printf("epoch %d: %d%%%n", epoch, 25 * now);
      }
      quarters = now;
    }

    @Override
    public void onEpoch(Trainer trainer) {
      TrainingResult result = trainer.getTrainingResult();
      if (((DataParallelTrainer) trainer).isLeader()) {
        System.out.printf(
            Locale.ROOT,
            "epoch %d: %s, test accuracy %.2f%%%n",
            epoch,
            result.getTrainLoss().isNaN()
                ? "in the checkpoint"
                : String.format(Locale.ROOT, "loss %.4f", result.getTrainLoss()),
            100 * result.getValidateEvaluation("Accuracy"));
      }
      epoch++;
    }
  }

  private static ArrayDataset read(NDManager arrays, Path folder, String part, boolean shuffled)
      throws IOException {
    NDArray images = readIdx(arrays, folder.resolve(part + "-images-idx3-ubyte.gz"), 3);
    NDArray labels = readIdx(arrays, folder.resolve(part + "-labels-idx1-ubyte.gz"), 1);
    if (!images.getShape().equals(new Shape(labels.size(), SIDE, SIDE))) {
      throw new IOException(
          "%s has images of %s for %d labels".formatted(folder, images.getShape(), labels.size()));
    }
    return new ArrayDataset.Builder()
        .setData(images.reshape(-1, SIDE * SIDE))
        .optLabels(labels.toType(INT64, false))
        .setSampling(shuffled ? BATCH : 1000, shuffled)
        .build();
  }

  /** Reads a file of unsigned bytes in the IDX format. */
  private static NDArray readIdx(NDManager arrays, Path file, int dimensions) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException(
          "there is no "
              + file
              + "; Debian's dataset-fashion-mnist has the four files, still compressed");
    }
    try (DataInputStream in =
        new DataInputStream(new GZIPInputStream(Files.newInputStream(file), 1 << 16))) {
      boolean sound = in.readInt() == 0x800 + dimensions;
      long[] lengths = new long[dimensions];
      for (int i = 0; i < dimensions; i++) {
        lengths[i] = in.readInt();
      }
      byte[] bytes = in.readAllBytes();
      if (!sound || bytes.length != new Shape(lengths).size()) {
        throw new IOException("its contents do not match its name and its header");
      }
      return arrays.create(ByteBuffer.wrap(bytes), new Shape(lengths), UINT8);
    } catch (IOException e) {
      throw new IOException("cannot read " + file + ": " + e, e);
    }
  }
}
