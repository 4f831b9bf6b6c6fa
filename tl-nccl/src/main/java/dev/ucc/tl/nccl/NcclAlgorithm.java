package dev.ucc.tl.nccl;

import dev.ucc.CollectiveKind;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlCall;
import java.io.IOException;
import java.util.List;

/** A collective that NCCL runs: {@code native} by its own call, {@code grouped} by several. */
final class NcclAlgorithm implements TlAlgorithm {
  static final List<TlAlgorithm> ALL =
      List.of(
          new NcclAlgorithm(CollectiveKind.ALLREDUCE, Way.ALLREDUCE),
          new NcclAlgorithm(CollectiveKind.REDUCE, Way.REDUCE),
          new NcclAlgorithm(CollectiveKind.BROADCAST, Way.BROADCAST),
          new NcclAlgorithm(CollectiveKind.ALLGATHER, Way.ALLGATHER),
          new NcclAlgorithm(CollectiveKind.REDUCE_SCATTER, Way.REDUCE_SCATTER),
          new NcclAlgorithm(CollectiveKind.REDUCE_SCATTERV, Way.REDUCE_TO_EACH),
          new NcclAlgorithm(CollectiveKind.ALLGATHERV, Way.SEND_TO_ALL),
          new NcclAlgorithm(CollectiveKind.ALLTOALL, Way.SEND_TO_EACH),
          new NcclAlgorithm(CollectiveKind.ALLTOALLV, Way.SEND_TO_EACH),
          new NcclAlgorithm(CollectiveKind.GATHER, Way.SEND_TO_ROOT),
          new NcclAlgorithm(CollectiveKind.GATHERV, Way.SEND_TO_ROOT),
          new NcclAlgorithm(CollectiveKind.SCATTER, Way.SEND_FROM_ROOT),
          new NcclAlgorithm(CollectiveKind.SCATTERV, Way.SEND_FROM_ROOT));

  /** Constants rather than method references, which every job would pay to link. */
  private enum Way {
    ALLREDUCE("native"),
    REDUCE("native"),
    BROADCAST("native"),
    ALLGATHER("native"),
    REDUCE_SCATTER("native"),
    REDUCE_TO_EACH("grouped"),
    SEND_TO_ALL("grouped"),
    SEND_TO_EACH("grouped"),
    SEND_TO_ROOT("grouped"),
    SEND_FROM_ROOT("grouped");

    final String label;

    Way(String label) {
      this.label = label;
    }
  }

  private final CollectiveKind kind;
  private final Way way;

  private NcclAlgorithm(CollectiveKind kind, Way way) {
    this.kind = kind;
    this.way = way;
  }

  /** Returns the work of a call in which this rank has data. */
  Work work(TlCall call, int rank) throws IOException {
    return switch (way) {
      case ALLREDUCE -> Work.allreduce(call);
      case REDUCE -> Work.reduce(call);
      case BROADCAST -> Work.broadcast(call, rank);
      case ALLGATHER -> Work.allgather(call);
      case REDUCE_SCATTER -> Work.reduceScatter(call, rank);
      case REDUCE_TO_EACH -> Work.reduceScatterv(call, rank);
      case SEND_TO_ALL -> Exchange.allgather(call, rank);
      case SEND_TO_EACH -> Exchange.alltoall(call, rank);
      case SEND_TO_ROOT -> Exchange.gather(call, rank);
      case SEND_FROM_ROOT -> Exchange.scatter(call, rank);
    };
  }

  @Override
  public String name() {
    return way.label;
  }

  @Override
  public CollectiveKind kind() {
    return kind;
  }

  @Override
  public boolean launches() {
    return true;
  }
}
