import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.Ucc;
import dev.ucc.managed.Manager;
import dev.ucc.training.DataParallel;
import dev.ucc.training.EpochSampler;
import dev.ucc.training.Samples;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Trains a network with one hidden layer to fit a curved surface, on data that it makes.
 *
 * <pre>
 * bin/uccrun -n 3 examples/DataParallelTraining.java [--epochs N] [--checkpoints FOLDER]
 *     [--exchange exact|bfloat16|local-sgd|diloco]
 * </pre>
 *
 * With a folder for checkpoints it runs under a manager, and outlives dead ranks.
 */
public final class DataParallelTraining {
  private static final int SAMPLES = 8192;
  private static final int BATCH = 64;
  private static final int INPUTS = 16;
  private static final int HIDDEN = 128;
  private static final int LOCAL_UPDATES = 16;
  private static final float RATE = 0.05f;

  private final float[][] inputs = new float[SAMPLES][INPUTS];
  private final float[] targets = new float[SAMPLES];
  private final float[] hidden = new float[HIDDEN * INPUTS];
  private final float[] output = new float[HIDDEN];
  private final float[] hiddenGradient = new float[hidden.length];
  private final float[] outputGradient = new float[output.length];
  private final float[] activations = new float[HIDDEN];

  private int epochs = 20;
  private String exchange = "exact";
  private Path checkpoints;

  private DataParallelTraining() {
    Random random = new Random(1);
    for (int i = 0; i < SAMPLES; i++) {
      float[] x = inputs[i];
      for (int j = 0; j < INPUTS; j++) {
        x[j] = (float) random.nextGaussian();
      }
      targets[i] = x[0] * x[1] + Math.abs(x[2]) - x[3];
    }
    for (float[] weights : List.of(hidden, output)) {
      for (int i = 0; i < weights.length; i++) {
        weights[i] = 0.1f * (float) random.nextGaussian();
      }
    }
  }

  public static void main(String[] args) {
    DataParallelTraining example = new DataParallelTraining();
    try {
      example.parse(args);
    } catch (IllegalArgumentException e) {
      System.err.println("DataParallelTraining: " + e.getMessage());
      System.exit(2);
    }
    example.run();
  }

  private void parse(String[] args) {
    for (int i = 0; i < args.length; i += 2) {
      String value = i + 1 < args.length ? args[i + 1] : "";
      switch (args[i]) {
        case "--epochs" -> epochs = Integer.parseInt(check(args[i], value, "[1-9][0-9]{0,8}"));
        case "--exchange" -> exchange = check(args[i], value, "exact|bfloat16|local-sgd|diloco");
        case "--checkpoints" -> checkpoints = Path.of(check(args[i], value, ".+"));
        default ->
            throw new IllegalArgumentException(
                args[i] + " is none of --epochs, --exchange and --checkpoints");
      }
    }
  }

  private static String check(String option, String value, String form) {
    if (!value.matches(form)) {
      throw new IllegalArgumentException(option + " takes " + form + ", not '" + value + "'");
    }
    return value;
  }

  private void run() {
    DataParallel.Builder builder =
        DataParallel.builder()
            .parameter("hidden", Buffer.of(hidden), Buffer.of(hiddenGradient))
            .parameter("output", Buffer.of(output), Buffer.of(outputGradient))
            .sampler(EpochSampler.shuffled(SAMPLES, BATCH, 1));
    switch (exchange) {
      case "bfloat16" -> builder.bfloat16();
      case "local-sgd" -> builder.localSgd();
      case "diloco" -> builder.diLoCo(0.7, 0.9);
      default -> {}
    }
    if (checkpoints != null) {
      try (DataParallel training = builder.build(Manager.builder().checkpoints(checkpoints, 128))) {
        train(training);
      }
      return;
    }
    try (Context context = Ucc.init();
        DataParallel training = builder.build(context.world())) {
      train(training);
      if (training.rank() == 0) {
        System.out.printf("sent %d KiB%n", context.statistics().bytesSent() / 1024);
      }
    }
  }

  private void train(DataParallel training) {
    boolean local = exchange.equals("local-sgd") || exchange.equals("diloco");
    for (long epoch = training.epoch(); epoch < epochs; epoch = training.epoch()) {
      training.startStep();
      if (local) {
        for (int i = 0; i < LOCAL_UPDATES; i++) {
          computeGradients(training.nextBatch());
          update();
        }
        training.finishStep();
      } else {
        computeGradients(training.nextBatch());
        if (training.finishStep()) {
          update();
        }
      }
      if (training.epoch() > epoch && training.rank() == 0) {
        System.out.printf(Locale.ROOT, "epoch %d loss %.4f%n", training.epoch(), loss());
      }
    }
    String rank = System.getenv().getOrDefault("UCC_RANK", Integer.toString(training.rank()));
    System.out.printf("rank %s digest %016x%n", rank, training.digest());
  }

  /** Returns the network's error on one sample, and leaves the hidden layer's activations. */
  private float error(int sample) {
    float prediction = 0;
    for (int h = 0; h < HIDDEN; h++) {
      float sum = 0;
      for (int j = 0; j < INPUTS; j++) {
        sum += hidden[h * INPUTS + j] * inputs[sample][j];
      }
      activations[h] = Math.max(0, sum);
      prediction += output[h] * activations[h];
    }
    return prediction - targets[sample];
  }

  /** Computes the mean gradient of half the squared error over this rank's samples. */
  private void computeGradients(Samples share) {
    Arrays.fill(hiddenGradient, 0);
    Arrays.fill(outputGradient, 0);
    for (int i = 0; i < share.size(); i++) {
      float[] x = inputs[share.get(i)];
      float error = error(share.get(i)) / share.size();
      for (int h = 0; h < HIDDEN; h++) {
        outputGradient[h] += error * activations[h];
        for (int j = 0; activations[h] > 0 && j < INPUTS; j++) {
          hiddenGradient[h * INPUTS + j] += error * output[h] * x[j];
        }
      }
    }
  }

  private void update() {
    for (int i = 0; i < hidden.length; i++) {
      hidden[i] -= RATE * hiddenGradient[i];
    }
    for (int i = 0; i < output.length; i++) {
      output[i] -= RATE * outputGradient[i];
    }
  }

  private double loss() {
    double sum = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
      sum += Math.pow(error(sample), 2);
    }
    return sum / SAMPLES;
  }
}
