package dev.ucc.training;

import java.util.Random;

/**
 * Cuts each epoch into batches, and divides a batch among the ranks. The batches depend only on the
 * seed, so any number of ranks trains on the same ones. Not thread-safe.
 */
public final class EpochSampler {
  private final int samples;
  private final int batchSize;
  private final boolean shuffles;
  private final long seed;
  private final boolean dropsLast;
  private final Samples share = new Samples();
  private final Random random = new Random();
  private int[] order = {};
  private long orderedEpoch = -1;

  private EpochSampler(int samples, int batchSize, boolean shuffles, long seed, boolean dropsLast) {
    if (samples < 1 || batchSize < 1 || (dropsLast && batchSize > samples)) {
      throw new IllegalArgumentException(
          "EpochSampler: %d samples in batches of %d give no batch".formatted(samples, batchSize));
    }
    this.samples = samples;
    this.batchSize = batchSize;
    this.shuffles = shuffles;
    this.seed = seed;
    this.dropsLast = dropsLast;
  }

  /**
   * Returns a sampler with a new order for each epoch.
   *
   * @param batchSize the samples in a batch on all ranks together
   */
  public static EpochSampler shuffled(int samples, int batchSize, long seed) {
    return new EpochSampler(samples, batchSize, true, seed, false);
  }

  /** As {@link #shuffled}, in the order of the data. */
  public static EpochSampler inOrder(int samples, int batchSize) {
    return new EpochSampler(samples, batchSize, false, 0, false);
  }

  /** Returns a sampler like this one that leaves out an epoch's last batch if that is short. */
  public EpochSampler droppingLast() {
    return new EpochSampler(samples, batchSize, shuffles, seed, true);
  }

  /** Returns the number of samples in the data. */
  public int samples() {
    return samples;
  }

  /** Returns the number of batches in an epoch. */
  public int batchesPerEpoch() {
    return dropsLast ? samples / batchSize : Math.ceilDiv(samples, batchSize);
  }

  /**
   * Returns a rank's share of a batch. The shares cover it once, and differ in size by at most one.
   *
   * @param batch counts from 0 through all epochs
   * @param rank from 0, or -1 for an empty share
   */
  public Samples share(long batch, int rank, int ranks) {
    if (batch < 0 || rank < -1 || rank >= ranks) {
      throw new IllegalArgumentException(
          "share: there is no batch %d for rank %d of %d".formatted(batch, rank, ranks));
    }
    order(batch / batchesPerEpoch());
    int start = (int) (batch % batchesPerEpoch()) * batchSize;
    long size = Math.min(batchSize, samples - start);
    int from = start + (int) (size * Math.max(rank, 0) / ranks);
    int to = rank < 0 ? from : start + (int) (size * (rank + 1) / ranks);
    return share.set(order, from, to, start + (int) size);
  }

  /** A checkpoint holds only the number of a batch, so this order must never change. */
  private void order(long epoch) {
    if (epoch == orderedEpoch) {
      return;
    } else if (order.length == 0) {
      order = new int[samples];
    }
    random.setSeed(seed + epoch * 0x9E37_79B9_7F4A_7C15L);
    random.setSeed(random.nextLong()); // The first numbers of neighbouring seeds are alike.
    for (int i = 0; i < samples; i++) {
      int place = shuffles ? random.nextInt(i + 1) : i;
      order[i] = order[place];
      order[place] = i;
    }
    orderedEpoch = epoch;
  }

  /** Returns a sampler with the same batches, for another thread. */
  EpochSampler copy() {
    return new EpochSampler(samples, batchSize, shuffles, seed, dropsLast);
  }

  /** Returns its settings as a checkpoint holds them, so the words must never change. */
  String settings() {
    return samples
        + " samples in batches of "
        + batchSize
        + (shuffles ? ", shuffled with seed " + seed : ", in order")
        + (dropsLast ? ", without a short one" : "");
  }

  @Override
  public String toString() {
    return settings();
  }
}
