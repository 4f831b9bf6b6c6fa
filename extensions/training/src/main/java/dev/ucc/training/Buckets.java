package dev.ucc.training;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.Team;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sorts tensors into buckets, and starts those in one order on every rank, whatever the order in
 * which the tensors become ready.
 */
final class Buckets {
  /** From here a tensor gets its own call, which then costs less than two copies. */
  private static final long LARGE_BYTES = 64 * 1024;

  /** A tensor to average, and whether it travels as bfloat16. */
  record Entry(Tensor tensor, boolean compressed) {}

  /** What the tensors of one bucket have in common. */
  private record Kind(DataType type, boolean compressed) {}

  /** A bucket that is being filled. */
  private static final class Filling {
    final List<Integer> entries = new ArrayList<>();
    long count;
  }

  private final List<Entry> entries;
  private final DeviceCopier copier;
  private final Reals first = new Reals();
  private final Reals second = new Reals();
  private final List<Bucket> buckets = new ArrayList<>();
  private final int[] bucketOf;
  private final boolean[] ready;

  /** For each bucket, how many of its tensors are not ready. */
  private final int[] missing;

  private int started;

  /** Takes the tensors in the order in which they are expected to become ready. */
  Buckets(List<Entry> entries, long bucketBytes, DeviceCopier copier) {
    this.entries = entries;
    this.copier = copier;
    bucketOf = new int[entries.size()];
    ready = new boolean[entries.size()];
    Map<Kind, Filling> open = new LinkedHashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      Buffer buffer = entries.get(i).tensor().buffer();
      Kind kind = new Kind(buffer.type(), entries.get(i).compressed());
      boolean alone = buffer.byteSize() >= LARGE_BYTES || !DeviceCopier.isOnHost(buffer);
      Filling filling = alone ? new Filling() : open.computeIfAbsent(kind, _ -> new Filling());
      filling.entries.add(i);
      filling.count += buffer.count();
      if (alone || filling.count * kind.type().byteSize() >= bucketBytes) {
        open.remove(kind, filling);
        add(kind, filling);
      }
    }
    open.forEach(this::add);
    missing = new int[buckets.size()];
  }

  private void add(Kind kind, Filling filling) {
    List<Tensor> tensors = new ArrayList<>();
    for (int entry : filling.entries) {
      bucketOf[entry] = buckets.size();
      tensors.add(entries.get(entry).tensor());
    }
    buckets.add(
        kind.compressed()
            ? new Bfloat16Bucket(tensors, filling.count, copier, first, second)
            : new ExactBucket(tensors, copier, first));
  }

  /** Begins a step. */
  void reset() {
    started = 0;
    Arrays.fill(ready, false);
    for (int i = 0; i < missing.length; i++) {
      missing[i] = buckets.get(i).tensors.length;
    }
  }

  /** Marks a tensor, and returns false if it was marked before. */
  boolean mark(int entry) {
    if (ready[entry]) {
      return false;
    }
    ready[entry] = true;
    missing[bucketOf[entry]]--;
    return true;
  }

  /** Returns whether the bucket whose turn it is has all its tensors. */
  boolean canStart() {
    return started < missing.length && missing[started] == 0;
  }

  void startReady(Team team, double weight) {
    while (canStart()) {
      buckets.get(started++).start(team, weight, false);
    }
  }

  /** Starts the rest, and waits for all. */
  void finish(Team team, double weight) {
    while (started < missing.length) {
      buckets.get(started++).start(team, weight, true);
    }
    for (int i = 0; i < missing.length; i++) {
      buckets.get(i).finish();
    }
  }
}
