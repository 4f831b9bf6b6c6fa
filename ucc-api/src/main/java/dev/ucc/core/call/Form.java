package dev.ucc.core.call;

import dev.ucc.CollectiveKind;

/**
 * What each collective asks of its two buffers. The order is that of {@link CollectiveKind#all}.
 */
enum Form {
  BARRIER(Side.NONE, Side.NONE, Traits.MEETS),
  BROADCAST(Side.ROOT_WHOLE, Side.OTHERS_WHOLE, Traits.ROOTED),
  ALLREDUCE(Side.WHOLE, Side.WHOLE, Traits.REDUCES | Traits.MEETS),
  ALLGATHER(Side.WHOLE, Side.EVEN, Traits.MEETS),
  ALLTOALL(Side.EVEN, Side.EVEN, Traits.MEETS),
  REDUCE_SCATTER(Side.EVEN, Side.WHOLE, Traits.REDUCES | Traits.MEETS),
  REDUCE(Side.WHOLE, Side.ROOT_WHOLE, Traits.REDUCES | Traits.ROOTED),
  GATHER(Side.WHOLE, Side.ROOT_EVEN, Traits.ROOTED),
  SCATTER(Side.ROOT_EVEN, Side.WHOLE, Traits.ROOTED),
  FAN_IN(Side.NONE, Side.NONE, Traits.ROOTED),
  FAN_OUT(Side.NONE, Side.NONE, Traits.ROOTED),
  SCAN(Side.WHOLE, Side.WHOLE, Traits.REDUCES),
  EXCLUSIVE_SCAN(Side.WHOLE, Side.WHOLE, Traits.REDUCES),
  ALLGATHERV(Side.WHOLE, Side.VARIABLE, 0),
  ALLTOALLV(Side.VARIABLE, Side.VARIABLE, Traits.PRIVATE_COUNTS),
  GATHERV(Side.WHOLE, Side.ROOT_VARIABLE, Traits.ROOTED | Traits.PRIVATE_COUNTS),
  SCATTERV(Side.ROOT_VARIABLE, Side.WHOLE, Traits.ROOTED | Traits.PRIVATE_COUNTS),
  REDUCE_SCATTERV(Side.VARIABLE, Side.WHOLE, Traits.REDUCES);

  /** Which ranks use a buffer, and how it is divided into blocks. */
  enum Side {
    NONE,
    WHOLE,
    EVEN,
    VARIABLE,
    ROOT_WHOLE,
    ROOT_EVEN,
    ROOT_VARIABLE,
    OTHERS_WHOLE;

    boolean isUsed(boolean root) {
      return this == WHOLE
          || this == EVEN
          || this == VARIABLE
          || (this != NONE && root == (this != OTHERS_WHOLE));
    }

    boolean isEven() {
      return this == EVEN || this == ROOT_EVEN;
    }

    boolean isVariable() {
      return this == VARIABLE || this == ROOT_VARIABLE;
    }
  }

  private static final class Traits {
    static final int ROOTED = 1;
    static final int REDUCES = 2;

    /** No rank completes it before all have arrived. */
    static final int MEETS = 4;

    /** Only the two ranks of a block know its count. */
    static final int PRIVATE_COUNTS = 8;
  }

  final Side source;
  final Side destination;
  final boolean rooted;
  final boolean reduces;
  final boolean meets;
  final boolean privateCounts;

  Form(Side source, Side destination, int traits) {
    this.source = source;
    this.destination = destination;
    rooted = (traits & Traits.ROOTED) != 0;
    reduces = (traits & Traits.REDUCES) != 0;
    meets = (traits & Traits.MEETS) != 0;
    privateCounts = (traits & Traits.PRIVATE_COUNTS) != 0;
  }
}
