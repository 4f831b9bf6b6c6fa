package dev.ucc;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How a collective with variable counts divides a buffer: one block a rank, in elements. */
public final class Blocks {
  private final long[] counts;
  private final long[] displacements;

  private Blocks(long[] counts, long[] displacements) {
    this.counts = counts;
    this.displacements = displacements;
  }

  /** Copies the arrays. Without displacements the blocks are packed; without counts, absent. */
  static @Nullable Blocks of(
      CollectiveKind kind, long @Nullable [] counts, long @Nullable [] displacements) {
    if (counts == null) {
      return null;
    }
    if (displacements != null && displacements.length != counts.length) {
      throw new IllegalArgumentException(
          "%s: %d counts but %d displacements; each rank needs one of each"
              .formatted(kind, counts.length, displacements.length));
    }
    long[] starts = displacements == null ? new long[counts.length] : displacements.clone();
    for (int rank = 1; displacements == null && rank < counts.length; rank++) {
      starts[rank] = starts[rank - 1] + counts[rank - 1];
    }
    return new Blocks(counts.clone(), starts);
  }

  /** Returns the number of blocks. */
  public int size() {
    return counts.length;
  }

  /** Returns the elements in a rank's block. */
  public long count(int rank) {
    return counts[rank];
  }

  /** Returns the element at which a rank's block starts. */
  public long displacement(int rank) {
    return displacements[rank];
  }

  @Override
  public String toString() {
    return Arrays.toString(counts) + " at " + Arrays.toString(displacements);
  }
}
