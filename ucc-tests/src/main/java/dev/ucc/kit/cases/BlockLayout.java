package dev.ucc.kit.cases;

import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Where the blocks of one buffer lie, in elements. An undivided buffer is one block. */
public final class BlockLayout {
  public final long[] counts;
  public final long[] offsets;
  public final long length;
  final boolean packed;

  /** Packs the blocks in order, or else lays them backwards with a gap after each. */
  BlockLayout(int blocks, IntToLongFunction count, boolean packed) {
    this.packed = packed;
    counts = new long[blocks];
    offsets = new long[blocks];
    long end = 0;
    for (int i = 0; i < blocks; i++) {
      int block = packed ? i : blocks - 1 - i;
      counts[block] = count.applyAsLong(block);
      offsets[block] = end;
      end += counts[block] + (packed ? 0 : 1 + i % 2);
    }
    length = end;
  }

  /** Returns the displacements to pass, which packed blocks need not have. */
  long @Nullable [] displacements() {
    return packed ? null : offsets;
  }
}
