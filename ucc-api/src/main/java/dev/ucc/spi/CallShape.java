package dev.ucc.spi;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import org.jspecify.annotations.Nullable;

/** All that selection may depend on: the facts of a call that every rank knows. */
public interface CallShape {
  /** Returns the collective. */
  CollectiveKind kind();

  /** Returns the elements' type, which is int8 for a collective without data. */
  DataType type();

  /** Returns the operator of a reduction, else null. */
  @Nullable ReduceOp op();

  /** Returns where the buffers are. */
  MemoryType memoryType();

  /**
   * Returns the larger buffer's bytes: the root's for gather and scatter, the summed counts for
   * allgatherv and reduce-scatterv, and 0 for alltoallv, gatherv and scatterv.
   */
  long bytes();

  /** Returns the number of ranks. */
  int teamSize();

  /** Returns the number of hosts that they are on. */
  int hosts();
}
