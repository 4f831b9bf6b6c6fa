package dev.ucc.core.collective;

import dev.ucc.CollectiveKind;

/**
 * What each collective asks of its two buffers. The order is that of {@link CollectiveKind#all}.
 */
@SuppressWarnings("EnumOrdinal") // The order is that of CollectiveKind.
enum CollectiveForm {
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

    final boolean even = name().endsWith("EVEN");
    final boolean variable = name().endsWith("VARIABLE");
    private final boolean onRoot = !name().equals("NONE") && !name().startsWith("OTHERS");
    private final boolean onOthers = !name().equals("NONE") && !name().startsWith("ROOT");
  }

  private static final class Traits {
    static final int ROOTED = 1;
    static final int REDUCES = 2;

    /** No rank completes it before all have arrived. */
    static final int MEETS = 4;

    /** Only the two ranks of a block know its count. */
    static final int PRIVATE_COUNTS = 8;
  }

  private static final CollectiveForm[] ALL = values();

  @SuppressWarnings("ImmutableEnumChecker") // A CollectiveKind never changes.
  final CollectiveKind kind = CollectiveKind.all().get(ordinal());

  final Side source;
  final Side destination;
  final boolean rooted;
  final boolean reduces;
  final boolean meets;
  final boolean privateCounts;

  // What follows from the two sides, worked out once.
  final boolean rootGives;
  final boolean othersGive;
  final boolean rootTakes;
  final boolean othersTake;
  final boolean even;
  final boolean variable;
  final boolean undivided;

  /** What an error calls each buffer. */
  final String sourceName;

  final String destinationName;

  CollectiveForm(Side source, Side destination, int traits) {
    this.source = source;
    this.destination = destination;
    rooted = (traits & Traits.ROOTED) != 0;
    reduces = (traits & Traits.REDUCES) != 0;
    meets = (traits & Traits.MEETS) != 0;
    privateCounts = (traits & Traits.PRIVATE_COUNTS) != 0;
    rootGives = source.onRoot;
    othersGive = source.onOthers;
    rootTakes = destination.onRoot;
    othersTake = destination.onOthers;
    even = source.even || destination.even;
    variable = source.variable || destination.variable;
    undivided = !even && !variable;
    boolean oneBuffer = destination == Side.OTHERS_WHOLE;
    sourceName = oneBuffer ? "buffer" : "source";
    destinationName = oneBuffer ? "buffer" : "destination";
  }

  static CollectiveForm of(CollectiveKind kind) {
    return ALL[kind.ordinal()];
  }
}
