package mpi;

import dev.ucc.Team;
import dev.ucc.mpi.core.Completion;

/** Turns MPJ's special numbers into the core's and back, and checks nothing. */
final class Values {
  static final int UNDEFINED = -1;
  static final int PROC_NULL = -1;
  static final int ANY = -2;

  private Values() {}

  static int coreRank(int rank) {
    return switch (rank) {
      case PROC_NULL -> Team.NO_RANK;
      case ANY -> Team.ANY_SOURCE;
      default -> rank;
    };
  }

  /** Takes a rank or a tag. */
  static int fromCore(int value) {
    return switch (value) {
      case Team.NO_RANK, Completion.UNDEFINED -> UNDEFINED;
      case Team.ANY_SOURCE -> ANY;
      default -> value;
    };
  }

  static int coreTag(int tag) {
    return coreRank(tag); // The wildcard is the same, and the core refuses the other.
  }
}
