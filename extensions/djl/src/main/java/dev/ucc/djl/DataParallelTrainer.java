package dev.ucc.djl;

import ai.djl.Model;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import ai.djl.training.GradientCollector;
import ai.djl.training.Trainer;
import ai.djl.training.TrainingConfig;
import ai.djl.training.dataset.Batch;
import ai.djl.training.dataset.Dataset;
import ai.djl.training.dataset.RandomAccessDataset;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.translate.TranslateException;
import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.managed.Manager;
import dev.ucc.training.DataParallel;
import dev.ucc.training.EpochSampler;
import dev.ucc.training.Samples;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Trainer} whose {@link #step} first averages the gradients of all ranks.
 *
 * {@snippet :
 * try (DataParallelTrainer trainer = new DataParallelTrainer(model, config)) {
 *   trainer.initialize(inputShape);
 *   EasyTrain.fit(trainer, epochs, trainer.shard(trainingSet), testSet);
 *   if (trainer.isLeader()) {
 *     model.save(folder, "mlp");
 *   }
 * }
 * }
 *
 * <p>The loss must be a mean over the batch, as DJL's are. Not thread-safe.
 */
public final class DataParallelTrainer extends Trainer implements Leader {
  private final Optimizer optimizer;
  private final List<SharedMetric> metrics;
  private final Manager.@Nullable Builder manager;
  private @Nullable Team team;
  private @Nullable Context context;
  private @Nullable ModelParameters parameters;
  private @Nullable EpochSampler sampler;
  private @Nullable DataParallel training;
  private boolean compressed;
  private boolean stepOpen;
  private boolean closed;

  /** Joins the launcher's job, as {@link Ucc#init} does, until it is closed. */
  public DataParallelTrainer(Model model, TrainingConfig config) {
    this(model, config, null, null);
    context = Ucc.init();
    team = context.world();
  }

  /** Trains with the other ranks of a team. */
  public DataParallelTrainer(Model model, TrainingConfig config, Team team) {
    this(model, config, Objects.requireNonNull(team, "team"), null);
  }

  /**
   * Trains under a manager, which heals and checkpoints the parameters, the optimizer's state and
   * the place in the data. The data must come from {@link #shard}.
   */
  public DataParallelTrainer(Model model, TrainingConfig config, Manager.Builder manager) {
    this(model, config, null, Objects.requireNonNull(manager, "manager"));
  }

  private DataParallelTrainer(
      Model model, TrainingConfig config, @Nullable Team team, Manager.@Nullable Builder manager) {
    super(model, RankConfig.of(model, config));
    this.team = team;
    this.manager = manager;
    optimizer = config.getOptimizer();
    metrics = getEvaluators().stream().map(SharedMetric.class::cast).toList();
  }

  /** Sends gradients as {@link DataParallel.Builder#bfloat16} does. Call it before training. */
  public void sendBfloat16() {
    checkNotBegun("sendBfloat16");
    compressed = true;
  }

  @Override
  public void initialize(Shape... shapes) {
    checkNotBegun("initialize");
    super.initialize(shapes);
    ModelParameters found = new ModelParameters(getModel().getBlock(), getDevices()[0]);
    try (GradientCollector collector = newGradientCollector()) {
      found.makeGradients(collector, getManager());
    }
    parameters = found;
  }

  /**
   * Returns this rank's share of each batch of a dataset that all ranks hold, to train on. The
   * dataset's batch size stays that of all ranks together.
   */
  public Dataset shard(RandomAccessDataset dataset) throws IOException, TranslateException {
    dataset.prepare();
    return shard(dataset, ShardedDataset.samplerLike(dataset));
  }

  /** As {@link #shard(RandomAccessDataset)}, with another seed or batch size. */
  public Dataset shard(RandomAccessDataset dataset, EpochSampler sampler)
      throws IOException, TranslateException {
    if (this.sampler != null) {
      throw new IllegalStateException("shard: a trainer shards one dataset, once; keep the result");
    }
    checkNotBegun("shard");
    dataset.prepare();
    if (sampler.samples() != dataset.size()) {
      throw new IllegalArgumentException(
          "shard: the sampler has %d samples, but the dataset %d"
              .formatted(sampler.samples(), dataset.size()));
    }
    this.sampler = sampler;
    return new ShardedDataset(
        dataset,
        new ShardedDataset.Position() {
          @Override
          public long epoch() {
            return training().epoch();
          }

          @Override
          public Samples nextBatch() {
            Samples share = openStep().nextBatch();
            metrics.forEach(metric -> metric.beginBatch(share.size()));
            return share;
          }
        });
  }

  private void checkNotBegun(String operation) {
    if (training != null) {
      throw new IllegalStateException(operation + ": the training has begun; call this before");
    }
  }

  private ModelParameters parameters() {
    if (parameters == null) {
      throw new IllegalStateException(
          "the trainer needs the model's shapes; call initialize first");
    }
    return parameters;
  }

  /** Begins at the first call, since the state must be whole when a checkpoint is loaded. */
  private DataParallel training() {
    if (training != null) {
      return training;
    }
    DataParallel.Builder builder = DataParallel.builder();
    parameters().register(builder);
    for (int i = 0; i < metrics.size(); i++) {
      builder.metric(
          "metric " + i + ", " + metrics.get(i).getName(), Buffer.of(metrics.get(i).mean));
    }
    if (compressed) {
      builder.bfloat16();
    }
    if (sampler != null) {
      builder.sampler(sampler);
    } else if (manager != null) {
      throw new IllegalStateException(
          "a manager must know the place in the data; train on trainer.shard(dataset)");
    }
    if (manager != null) {
      OptimizerState state = new OptimizerState(optimizer, parameters().all());
      training = builder.state(state::save, state::load).build(manager);
      return training;
    }
    training = builder.build(Objects.requireNonNull(team));
    if (sampler == null && training.size() > 1 && training.rank() == 0) {
      System.getLogger("dev.ucc")
          .log(
              System.Logger.Level.INFO,
              "each rank trains on all of its batches; if they hold the same data, use trainer.shard");
    }
    return training;
  }

  private DataParallel openStep() {
    DataParallel begun = training();
    if (!stepOpen) {
      begun.startStep();
      stepOpen = true;
    }
    return begun;
  }

  @Override
  public NDList forward(NDList input) {
    count(input);
    return super.forward(input);
  }

  @Override
  public NDList forward(NDList data, NDList labels) {
    count(data);
    return super.forward(data, labels);
  }

  /** Counts a batch of the rank's own data. */
  private void count(NDList data) {
    if (sampler == null) {
      long samples = data.head().getShape().get(0);
      openStep().addSamples(samples);
      metrics.forEach(metric -> metric.beginBatch(samples));
    }
  }

  /**
   * Averages the gradients, running statistics and metrics, and applies the optimizer. If a manager
   * gives the step up, it changes nothing, and its batches come again.
   */
  @Override
  public void step() {
    if (!stepOpen) {
      throw new IllegalStateException(
          "step: no batch has come from "
              + (sampler == null ? "trainer.forward" : "the dataset that shard returned"));
    }
    parameters().checkSameAreTrained();
    stepOpen = false;
    if (training().finishStep()) {
      update();
    } else {
      metrics.forEach(metric -> metric.endStep(0));
      parameters().zeroGradients();
    }
  }

  private void update() {
    long samples = training().samples();
    metrics.forEach(metric -> metric.endStep(samples));
    super.step();
  }

  /**
   * Follows the other ranks' steps until all have called this. Only a loop over each rank's own
   * data needs it, and one over {@link #iterateDataset} calls it at its end.
   */
  public void join() {
    if (stepOpen) {
      step();
    }
    training().join(this::update);
  }

  @Override
  public Iterable<Batch> iterateDataset(Dataset dataset) throws IOException, TranslateException {
    Iterable<Batch> batches = super.iterateDataset(dataset);
    return sampler != null ? batches : () -> joinAtEnd(batches.iterator());
  }

  private Iterator<Batch> joinAtEnd(Iterator<Batch> batches) {
    return new Iterator<>() {
      private long firstStep = steps();

      @Override
      public boolean hasNext() {
        boolean more = batches.hasNext();
        if (!more && (stepOpen || steps() != firstStep)) {
          join();
          firstStep = steps();
        }
        return more;
      }

      @Override
      public Batch next() {
        return batches.next();
      }
    };
  }

  private long steps() {
    return training == null ? 0 : training.step();
  }

  /**
   * Returns whether this is the one rank that should print and save. Under a manager, that can
   * change from step to step.
   */
  @Override
  public boolean isLeader() {
    if (team != null) {
      return team.rank() == 0;
    }
    return (training != null && training.size() > 0)
        ? training.rank() == 0
        : System.getenv().getOrDefault("UCC_RANK", "0").equals("0");
  }

  /** Returns a checksum of the parameters, which after training is the same on all ranks. */
  public long digest() {
    return training().digest();
  }

  /** Leaves the training, and the job if the constructor has joined it. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (Context _ = context) {
      try (DataParallel _ = training) {
        // A last checkpoint is written now, while the arrays are open.
      } finally {
        super.close();
      }
    }
  }
}
