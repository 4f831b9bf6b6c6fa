package dev.ucc.training;

import java.util.Objects;

/** One rank's share of a batch, as indices into the data. It is valid until the next is drawn. */
public final class Samples {
  private int[] order = {};
  private int from;
  private int size;
  private int batchEnd;

  Samples() {}

  Samples set(int[] epochOrder, int start, int end, int endOfBatch) {
    order = epochOrder;
    from = start;
    size = end - start;
    batchEnd = endOfBatch;
    return this;
  }

  /** Returns the number of samples, which may be 0. */
  public int size() {
    return size;
  }

  /** Returns the index in the data of this share's sample number {@code i}. */
  public int get(int i) {
    return order[from + Objects.checkIndex(i, size)];
  }

  /** Returns how many of the epoch's samples all ranks have drawn, with this batch. */
  public int drawnInEpoch() {
    return batchEnd;
  }
}
