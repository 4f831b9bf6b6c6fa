package dev.ucc.training;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.DeviceStream;
import dev.ucc.Team;
import dev.ucc.managed.Manager;
import dev.ucc.managed.StateLoader;
import dev.ucc.managed.StateSaver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in data-parallel training: all ranks hold the same model, compute gradients on
 * their own samples, and apply the same average.
 *
 * {@snippet :
 * try (DataParallel training =
 *     DataParallel.builder()
 *         .parameter("weights", Buffer.of(weights), Buffer.of(gradients))
 *         .sampler(EpochSampler.shuffled(60_000, 128, 1))
 *         .build(world)) {
 *   while (training.epoch() < 10) {
 *     training.startStep();
 *     computeMeanGradients(training.nextBatch());
 *     if (training.finishStep()) {
 *       applyGradients();
 *     }
 *   }
 * }
 * }
 *
 * <p>Not thread-safe. With a manager, its rules hold too: change parameters and state only after
 * {@link #finishStep} has returned true.
 */
public final class DataParallel implements AutoCloseable {
  private final DeviceCopier copier;
  private final @Nullable EpochSampler sampler;
  private final ReplicatedState state;
  private final List<LocalChange> changes = new ArrayList<>();
  private final Buckets buckets;
  private final ReplicaComparison comparison;
  private final StepCounts counts = new StepCounts();
  private final Replicas replicas;

  /** Each parameter's place in the buckets, or -1 if the ranks update it by themselves. */
  private final Map<String, Integer> entries = new HashMap<>();

  private boolean open;
  private boolean closed;
  private int rank = -1;
  private int size;
  private long lastSamples;

  private DataParallel(Builder builder, @Nullable Team team, Manager.@Nullable Builder manager) {
    copier = new DeviceCopier(builder.stream);
    sampler = builder.sampler == null ? null : builder.sampler.copy();
    List<ReplicatedState.Named> replicated = new ArrayList<>();
    List<Buckets.Entry> averaged = new ArrayList<>();
    sort(builder, replicated, averaged);
    state = new ReplicatedState(replicated, sampler, builder.extra, copier);
    buckets = new Buckets(averaged, builder.bucketBytes, copier);
    comparison = new ReplicaComparison(state, builder.comparisonSteps);
    try {
      replicas =
          manager != null
              ? new Replicas.Managed(manager.state(state::save, state::load).build())
              : start(Objects.requireNonNull(team), builder);
    } catch (RuntimeException | Error e) {
      copier.close();
      throw e;
    }
  }

  /** Lists what the ranks keep equal, and what they average, in the order of a backward pass. */
  private void sort(
      Builder builder, List<ReplicatedState.Named> replicated, List<Buckets.Entry> averaged) {
    Reals first = new Reals();
    Reals second = new Reals();
    List<Buckets.Entry> last = new ArrayList<>();
    for (Registered each : builder.registered.reversed()) {
      Tensor gradient = each.gradient();
      boolean isLocal = gradient != null && builder.outer != null;
      if (each.role() == Role.STATISTIC || isLocal) {
        LocalChange.OuterOptimizer outer = isLocal ? builder.outer : null;
        LocalChange change =
            new LocalChange(
                each.value(),
                outer == null ? LocalChange.OuterOptimizer.AVERAGE : outer,
                copier,
                first,
                second);
        changes.add(change);
        last.add(new Buckets.Entry(() -> change.change, isLocal && builder.compressed));
        Buffer velocity = change.velocity;
        if (velocity != null) {
          replicated.addFirst(new ReplicatedState.Named(each.name() + "/velocity", () -> velocity));
        }
      }
      if (gradient != null) {
        entries.put(each.name(), isLocal ? -1 : averaged.size());
        if (!isLocal) {
          averaged.add(new Buckets.Entry(gradient, builder.compressed));
        }
      }
      if (each.role() == Role.METRIC) {
        last.add(new Buckets.Entry(each.value(), false));
      } else {
        replicated.addFirst(new ReplicatedState.Named(each.name(), each.value()));
      }
    }
    averaged.addAll(last);
  }

  private Replicas start(Team given, Builder builder) {
    Replicas fixed = new Replicas.Fixed(given);
    try {
      List<String> layout = new ArrayList<>(state.layout);
      layout.addAll(builder.choices());
      ReplicaComparison.checkLayouts(fixed.team(), layout);
      state.broadcast(fixed.team());
    } catch (RuntimeException | Error e) {
      try (fixed) {
        throw e;
      }
    }
    rank = given.rank();
    size = given.size();
    return fixed;
  }

  /** Returns a builder. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Begins a step. Under a manager this waits for the quorum, and may load the job's state.
   *
   * @throws ReplicaMismatchException if a comparison is due, and finds a difference
   * @throws IllegalStateException if a step is open
   */
  public void startStep() {
    if (open || closed) {
      throw new IllegalStateException(
          closed ? "startStep: it is closed" : "startStep: a step is open; end it with finishStep");
    }
    replicas.start();
    open = true;
    rank = replicas.team().rank();
    size = replicas.team().size();
    counts.reset();
    buckets.reset();
    for (int i = 0; i < changes.size(); i++) {
      changes.get(i).remember();
    }
    long step = replicas.step();
    if (comparison.isDue(step)) {
      comparison.run(replicas, step);
    }
  }

  /**
   * Draws the sampler's next batch, counts this rank's share of it, and returns that. To accumulate
   * gradients, call it several times in a step, equally often on all ranks. The batches of a step
   * that fails are drawn again.
   *
   * @throws IllegalStateException if there is no sampler or no open step, or a bucket has been sent
   */
  public Samples nextBatch() {
    EpochSampler source = sampler("nextBatch");
    checkCanCount("nextBatch");
    Samples share = source.share(state.batches + counts.batches++, rank, size);
    addSamples(share.size());
    return share;
  }

  /**
   * Counts samples that this rank has found without the sampler. Its gradients weigh as much as all
   * that it counts in the step. With 0, they are ignored.
   *
   * @throws IllegalStateException if no step is open, or a bucket has been sent
   */
  public void addSamples(long count) {
    checkCanCount("addSamples");
    if (count < 0) {
      throw new IllegalArgumentException(
          "addSamples: the count is " + count + "; it must be 0 or more");
    }
    counts.samples = Math.max(0, counts.samples) + count;
  }

  /**
   * Says that a parameter's gradient is final for this step, so that it can travel while the rest
   * are computed. Leave it alone until {@link #finishStep}. Calling this is optional, and under
   * LocalSGD and DiLoCo it does nothing. The first bucket waits for all ranks' counts of samples.
   *
   * @throws IllegalStateException if no samples are counted, or the gradient was marked before
   */
  public void ready(String parameter) {
    checkCounted("ready");
    Integer entry = entries.get(parameter);
    if (entry == null) {
      throw new IllegalArgumentException("ready: no parameter is named " + parameter);
    } else if (entry < 0) {
      return;
    } else if (!buckets.mark(entry)) {
      throw new IllegalStateException(
          "ready: "
              + parameter
              + " is marked already; when you accumulate, mark it in the last batch only");
    }
    if (buckets.canStart()) {
      counts.sum(replicas);
      if (counts.allSamples() > 0) {
        buckets.startReady(replicas.team(), counts.weight());
      }
    }
  }

  /**
   * Ends the step. Each gradient and metric must be the mean over this rank's samples, and becomes
   * the mean over all ranks' samples.
   *
   * @return whether to apply the gradients. It is false, on all ranks alike, if none had a sample
   *     or a manager has given the step up; gradients and metrics are then undefined.
   * @throws IllegalStateException if no step is open, or no samples are counted
   */
  public boolean finishStep() {
    return end() && lastSamples > 0;
  }

  /** Returns whether the step is committed. */
  private boolean end() {
    checkCounted("finishStep");
    for (int i = 0; i < changes.size(); i++) {
      changes.get(i).extract();
    }
    counts.sum(replicas);
    if (counts.allSamples() > 0) {
      buckets.finish(replicas.team(), counts.weight());
    }
    open = false;
    lastSamples = 0;
    if (!replicas.commit()) {
      return false;
    }
    lastSamples = counts.allSamples();
    state.batches += counts.agreedBatches();
    for (int i = 0; lastSamples > 0 && i < changes.size(); i++) {
      changes.get(i).apply();
    }
    return true;
  }

  /**
   * Takes steps without samples until every rank has called this. All ranks call it when their own
   * data is at its end, if they may have different numbers of batches.
   *
   * @param update applies the gradients, as after {@link #finishStep}
   */
  public void join(Runnable update) {
    Builder.given(update, "join: the update");
    boolean committed;
    do {
      startStep();
      addSamples(0);
      counts.joined = true;
      committed = end();
      if (lastSamples > 0) {
        update.run();
      }
    } while (!committed || !counts.allJoined());
  }

  /** Returns the epoch of the sampler's next batch, from 0. */
  public long epoch() {
    // A manager takes this as the sign that the loop has come round, and the update is whole.
    var _ = replicas.step();
    return (state.batches + (open ? counts.batches : 0)) / sampler("epoch").batchesPerEpoch();
  }

  /** Returns the number of steps that have ended and not failed. */
  public long step() {
    return replicas.step();
  }

  /** Returns the samples of all ranks in the last step, or 0 if that has failed. */
  public long samples() {
    return lastSamples;
  }

  /**
   * Returns this rank's place among those that compute. Under a manager it is that of the latest
   * step, and -1 before the first and while this member heals.
   */
  public int rank() {
    return rank;
  }

  /** Returns the number of ranks that compute. Under a manager it is that of the latest step. */
  public int size() {
    return size;
  }

  /** Returns a checksum of the parameters, statistics and state. This involves no other rank. */
  public long digest() {
    long digest = 0;
    for (int i = 0; i < state.tensors.size(); i++) {
      digest = (digest + state.digest(i) + 1) * 0x9E37_79B9_7F4A_7C15L;
    }
    return digest;
  }

  /** Returns the manager, if this was built with one. Leave its steps to this object. */
  public Optional<Manager> manager() {
    return replicas instanceof Replicas.Managed(Manager manager)
        ? Optional.of(manager)
        : Optional.empty();
  }

  private EpochSampler sampler(String operation) {
    if (sampler == null) {
      throw new IllegalStateException(operation + ": the builder was given no sampler");
    }
    return sampler;
  }

  private void checkOpen(String operation) {
    if (!open) {
      throw new IllegalStateException(operation + ": no step is open; call startStep first");
    }
  }

  private void checkCanCount(String operation) {
    checkOpen(operation);
    if (counts.areSummed()) {
      throw new IllegalStateException(
          operation + ": gradients have been sent; count a step's samples before the first ready");
    }
  }

  private void checkCounted(String operation) {
    checkOpen(operation);
    if (counts.samples < 0) {
      throw new IllegalStateException(
          operation + ": the step's samples are not counted; call nextBatch or addSamples first");
    }
  }

  /** Closes the manager, if there is one, and fails a step that is open. A team stays open. */
  @Override
  public void close() {
    closed = true;
    open = false;
    try (copier) {
      replicas.close();
    }
  }

  private enum Role {
    PARAMETER,
    STATISTIC,
    STATE,
    METRIC
  }

  private record Registered(String name, Role role, Tensor value, @Nullable Tensor gradient) {}

  /** Collects the model. Every rank registers the same things in one order. Not thread-safe. */
  public static final class Builder {
    private static final int MAX_NAME_CHARS = 1000;

    private final List<Registered> registered = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private @Nullable EpochSampler sampler;
    private ReplicatedState.@Nullable Extra extra;
    private LocalChange.@Nullable OuterOptimizer outer;
    private @Nullable DeviceStream stream;
    private boolean compressed;
    private long bucketBytes = 1024 * 1024;
    private long comparisonSteps = 256;

    private Builder() {}

    private static <T> T given(@Nullable T value, String what) {
      if (value == null) {
        throw new IllegalArgumentException(what + " is null");
      }
      return value;
    }

    private static Tensor fixed(Buffer buffer, String name) {
      given(buffer, name + ": a buffer");
      return () -> buffer;
    }

    /** Registers a parameter and its gradient. Give them in the order of the forward pass. */
    public Builder parameter(String name, Buffer value, Buffer gradient) {
      return parameter(name, fixed(value, name), fixed(gradient, name));
    }

    /** As {@link #parameter(String, Buffer, Buffer)}. */
    public Builder parameter(String name, Tensor value, Tensor gradient) {
      long values = given(value, name + ": the value").buffer().count();
      long gradients = real(name, gradient).buffer().count();
      if (values != gradients) {
        throw new IllegalArgumentException(
            "%s has %d values but %d gradients".formatted(name, values, gradients));
      }
      return add(name, Role.PARAMETER, real(name, value), gradient);
    }

    /**
     * Registers what each rank changes by itself within a step, such as a running mean. {@link
     * #finishStep} gives it the average over the ranks, or its old value if the step fails.
     */
    public Builder statistic(String name, Buffer value) {
      return statistic(name, fixed(value, name));
    }

    /** As {@link #statistic(String, Buffer)}. */
    public Builder statistic(String name, Tensor value) {
      return add(name, Role.STATISTIC, real(name, value), null);
    }

    /** Registers a result of each step, such as the loss, to be averaged as a gradient is. */
    public Builder metric(String name, Buffer value) {
      return add(name, Role.METRIC, real(name, fixed(value, name)), null);
    }

    /**
     * Registers what the update changes alike on all ranks, such as an optimizer's moments, or what
     * never changes. It is broadcast, compared and saved as a parameter is, and may have any type.
     */
    public Builder state(String name, Buffer value) {
      return state(name, fixed(value, name));
    }

    /** As {@link #state(String, Buffer)}. */
    public Builder state(String name, Tensor value) {
      return add(name, Role.STATE, given(value, name + ": the value"), null);
    }

    /** Gives callbacks for the state that is in no buffer. */
    public Builder state(StateSaver save, StateLoader load) {
      extra =
          new ReplicatedState.Extra(
              given(save, "state: the save callback"), given(load, "state: the load callback"));
      return this;
    }

    private static Tensor real(String name, Tensor tensor) {
      DataType type = given(tensor, name + ": a tensor").buffer().type();
      if (!Reals.TYPES.contains(type)) {
        throw new IllegalArgumentException(
            "%s is %s, but only %s are averaged".formatted(name, type, Reals.TYPES));
      }
      return tensor;
    }

    private Builder add(String name, Role role, Tensor value, @Nullable Tensor gradient) {
      if (given(name, "the name").isBlank() || name.length() > MAX_NAME_CHARS) {
        throw new IllegalArgumentException(
            "a name must have 1 to " + MAX_NAME_CHARS + " characters");
      } else if (!names.add(name)) {
        throw new IllegalArgumentException(name + " is registered twice");
      }
      registered.add(new Registered(name, role, value, gradient));
      return this;
    }

    /** Gives the source of {@link #nextBatch}. Its position is part of the state. */
    public Builder sampler(EpochSampler sampler) {
      this.sampler = given(sampler, "sampler: the sampler");
      return this;
    }

    /** Sets the size at which a bucket of small gradients is full; by default, 1 MiB. */
    public Builder bucketBytes(long bytes) {
      if (bytes < 1) {
        throw new IllegalArgumentException("bucketBytes: " + bytes + " must be 1 or more");
      }
      bucketBytes = bytes;
      return this;
    }

    /**
     * Sets the steps between comparisons of the replicas; by default, 256. With 0 there are none.
     */
    public Builder compareEvery(long steps) {
      if (steps < 0) {
        throw new IllegalArgumentException("compareEvery: " + steps + " must be 0 or more");
      }
      comparisonSteps = steps;
      return this;
    }

    /** Sends gradients as bfloat16, and adds what a rank's rounding loses to its next step. */
    public Builder bfloat16() {
      compressed = true;
      return this;
    }

    /**
     * Averages the parameters in place of the gradients. Within a step, each rank makes as many
     * updates as it likes by itself, and none after {@link #finishStep}.
     */
    public Builder localSgd() {
      outer = LocalChange.OuterOptimizer.AVERAGE;
      return this;
    }

    /**
     * As {@link #localSgd}, but the parameters' average change is the gradient of an outer SGD with
     * Nesterov's momentum. 0.7 and 0.9 are usual.
     */
    public Builder diLoCo(double outerRate, double outerMomentum) {
      if (!(Double.isFinite(outerRate)
          && outerRate > 0
          && outerMomentum >= 0
          && outerMomentum < 1)) {
        throw new IllegalArgumentException(
            "diLoCo: the rate %s must be above 0, and the momentum %s from 0 to below 1"
                .formatted(outerRate, outerMomentum));
      }
      outer = new LocalChange.OuterOptimizer(outerRate, outerMomentum);
      return this;
    }

    /** Names the stream on which the program works on its device buffers. */
    public Builder stream(DeviceStream stream) {
      this.stream = given(stream, "stream: the stream");
      return this;
    }

    /** Lists what the ranks must agree on beyond the state's layout. */
    private List<String> choices() {
      List<String> lines = new ArrayList<>();
      registered.forEach(each -> lines.add(each.name() + " as " + each.role()));
      lines.add("bucketBytes(" + bucketBytes + ")");
      lines.add("compareEvery(" + comparisonSteps + ")");
      lines.add(outer == null ? "averaged gradients" : outer.toString());
      lines.add(compressed ? "bfloat16()" : "no bfloat16()");
      return lines;
    }

    /**
     * Gives every rank of a team the state of rank 0. Every rank calls this.
     *
     * @throws ReplicaMismatchException if they have registered different things
     */
    public DataParallel build(Team team) {
      return new DataParallel(checked(), given(team, "build: the team"), null);
    }

    /**
     * Builds a manager that heals and checkpoints what is registered here, in place of any state
     * that its builder has. In the first step all members take the state of one.
     */
    public DataParallel build(Manager.Builder manager) {
      return new DataParallel(checked(), null, given(manager, "build: the manager's builder"));
    }

    private Builder checked() {
      if (registered.isEmpty()) {
        throw new IllegalArgumentException("build: nothing is registered; call parameter first");
      }
      MemoryRanges ranges = new MemoryRanges();
      for (Registered each : registered) {
        ranges.add(each.name(), each.value().buffer());
        Tensor gradient = each.gradient();
        if (gradient != null) {
          ranges.add("the gradient of " + each.name(), gradient.buffer());
        }
      }
      return this;
    }
  }
}
