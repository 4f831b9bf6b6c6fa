package dev.ucc.kit.cases;

import dev.ucc.CollectiveKind;
import java.util.Locale;

/** How a collective uses its buffers. */
public enum BufferUse {
  BARRIER(Flow.NONE, false, false),
  FAN_IN(Flow.NONE, false, false),
  FAN_OUT(Flow.NONE, false, false),
  BROADCAST(Flow.FROM_ROOT, false, false),
  SCATTER(Flow.FROM_ROOT, true, false),
  SCATTERV(Flow.FROM_ROOT, true, false),
  GATHER(Flow.TO_ROOT, false, true),
  GATHERV(Flow.TO_ROOT, false, true),
  ALLGATHER(Flow.ALL, false, true),
  ALLGATHERV(Flow.ALL, false, true),
  ALLTOALL(Flow.ALL, true, true),
  ALLTOALLV(Flow.ALL, true, true),
  REDUCE(Flow.TO_ROOT, false, false),
  ALLREDUCE(Flow.ALL, false, false),
  SCAN(Flow.ALL, false, false),
  EXCLUSIVE_SCAN(Flow.ALL, false, false),
  REDUCE_SCATTER(Flow.ALL, true, false),
  REDUCE_SCATTERV(Flow.ALL, true, false);

  /** Where data goes. */
  public enum Flow {
    NONE,
    FROM_ROOT,
    TO_ROOT,
    ALL
  }

  public final Flow flow;
  public final boolean dividesSource;
  public final boolean dividesDestination;

  BufferUse(Flow flow, boolean dividesSource, boolean dividesDestination) {
    this.flow = flow;
    this.dividesSource = dividesSource;
    this.dividesDestination = dividesDestination;
  }

  public static BufferUse of(CollectiveKind kind) {
    return valueOf(kind.name().toUpperCase(Locale.ROOT));
  }

  public CollectiveKind kind() {
    return CollectiveKind.named(name()).orElseThrow();
  }

  public boolean reduces() {
    return compareTo(REDUCE) >= 0;
  }

  boolean isDivided() {
    return dividesSource || dividesDestination;
  }

  public boolean isVariable() {
    return name().endsWith("V");
  }

  /** Returns how many ranks, from the first, a rank's result of a reduction covers. */
  public int covered(int rank, int size) {
    return this == SCAN ? rank + 1 : this == EXCLUSIVE_SCAN ? rank : size;
  }
}
