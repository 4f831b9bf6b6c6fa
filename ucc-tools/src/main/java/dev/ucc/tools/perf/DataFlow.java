package dev.ucc.tools.perf;

import dev.ucc.CollectiveKind;

/** How a collective moves data. One with variable counts is measured with equal ones. */
enum DataFlow {
  SIGNAL,
  BROADCAST,
  ALLREDUCE,
  REDUCE,
  SCAN,
  EXCLUSIVE_SCAN,
  REDUCE_SCATTER,
  ALLGATHER,
  GATHER,
  SCATTER,
  ALLTOALL;

  static DataFlow of(CollectiveKind kind) {
    return switch (kind.name()) {
      case "barrier", "fan_in", "fan_out" -> SIGNAL;
      case "broadcast" -> BROADCAST;
      case "allreduce" -> ALLREDUCE;
      case "reduce" -> REDUCE;
      case "scan" -> SCAN;
      case "exclusive_scan" -> EXCLUSIVE_SCAN;
      case "reduce_scatter", "reduce_scatterv" -> REDUCE_SCATTER;
      case "allgather", "allgatherv" -> ALLGATHER;
      case "gather", "gatherv" -> GATHER;
      case "scatter", "scatterv" -> SCATTER;
      case "alltoall", "alltoallv" -> ALLTOALL;
      default -> throw new IllegalArgumentException(kind + " cannot be measured");
    };
  }

  boolean reduces() {
    return switch (this) {
      case ALLREDUCE, REDUCE, SCAN, EXCLUSIVE_SCAN, REDUCE_SCATTER -> true;
      default -> false;
    };
  }

  /** Returns whether each rank's result depends on all ranks, so that none can run ahead. */
  boolean holdsAll() {
    return this == ALLREDUCE || this == REDUCE_SCATTER || this == ALLGATHER || this == ALLTOALL;
  }

  int sourceBlocks(int ranks) {
    return this == REDUCE_SCATTER || this == SCATTER || this == ALLTOALL ? ranks : 1;
  }

  int destinationBlocks(int ranks) {
    return this == ALLGATHER || this == GATHER || this == ALLTOALL ? ranks : 1;
  }

  /** Returns the bytes that the busiest rank must move for each byte of the larger buffer. */
  double busFactor(int ranks) {
    double others = (ranks - 1.0) / ranks;
    return switch (this) {
      case ALLREDUCE -> 2 * others;
      case REDUCE_SCATTER, ALLGATHER, GATHER, SCATTER, ALLTOALL -> others;
      case SIGNAL, BROADCAST, REDUCE, SCAN, EXCLUSIVE_SCAN -> ranks == 1 ? 0 : 1;
    };
  }
}
