package dev.ucc.kit.cases;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.kit.cases.BufferUse.Flow;
import dev.ucc.kit.cases.Case.Sharing;
import java.util.Objects;
import java.util.SplittableRandom;

/** One rank's arguments for a case: how its buffers are divided, and whether they share memory. */
public final class CaseArguments {
  public final BlockLayout source;
  public final BlockLayout destination;
  final boolean gives;
  public final boolean takes;
  public final boolean inPlace;

  /** Where the buffers start in the memory that they share, or else 0. */
  public final long sourceStart;

  public final long destinationStart;

  private final Case call;
  private final boolean omitsUnused;

  public CaseArguments(Case call, int rank, SplittableRandom dice) {
    this.call = call;
    BufferUse form = call.form();
    boolean isRoot = rank == call.root();
    gives = form.flow != Flow.NONE && (form.flow != Flow.FROM_ROOT || isRoot);
    takes =
        form == BufferUse.BROADCAST
            ? !isRoot
            : form.flow != Flow.NONE && (form.flow != Flow.TO_ROOT || isRoot);
    boolean willing =
        call.inPlace() == Sharing.ALL || (call.inPlace() == Sharing.SOME && dice.nextBoolean());
    inPlace = gives && takes && willing;
    omitsUnused = dice.nextBoolean();
    boolean packed = !form.isVariable() || dice.nextBoolean();
    source =
        form.dividesSource
            ? new BlockLayout(call.size(), to -> call.count(rank, to), packed)
            : new BlockLayout(1, _ -> call.count(rank, rank), true);
    boolean alike = inPlace || !form.isVariable() || dice.nextBoolean();
    destination =
        form.dividesDestination
            ? new BlockLayout(call.size(), from -> call.count(from, rank), packed == alike)
            : new BlockLayout(1, _ -> call.count(rank, rank), true);
    boolean nested = inPlace && form.dividesSource != form.dividesDestination;
    boolean atStart = form.reduces() && packed && dice.nextBoolean();
    sourceStart = nested && form.dividesDestination ? destination.offsets[rank] : 0;
    destinationStart = nested && form.dividesSource && !atStart ? source.offsets[rank] : 0;
  }

  /** Returns the call. A buffer that this rank does not use is passed or left out, as users do. */
  public Collective collective(Buffer src, Buffer dst) {
    int root = call.root();
    Buffer given = gives || !omitsUnused ? src : null;
    Buffer taken = takes || !omitsUnused ? dst : null;
    long[] from = source.displacements();
    long[] to = destination.displacements();
    return switch (call.form()) {
      case BARRIER -> Collective.barrier();
      case FAN_IN -> Collective.fanIn(root);
      case FAN_OUT -> Collective.fanOut(root);
      case BROADCAST -> Collective.broadcast(gives ? src : dst, root);
      case SCATTER -> Collective.scatter(given, dst, root);
      case SCATTERV ->
          Collective.scatterv(given, dst, given == null ? null : source.counts, from, root);
      case GATHER -> Collective.gather(src, taken, root);
      case GATHERV ->
          Collective.gatherv(src, taken, taken == null ? null : destination.counts, to, root);
      case ALLGATHER -> Collective.allgather(src, dst);
      case ALLGATHERV -> Collective.allgatherv(src, dst, destination.counts, to);
      case ALLTOALL -> Collective.alltoall(src, dst);
      case ALLTOALLV -> Collective.alltoallv(src, source.counts, from, dst, destination.counts, to);
      case REDUCE -> Collective.reduce(src, taken, op(), root);
      case ALLREDUCE -> Collective.allreduce(src, dst, op());
      case SCAN -> Collective.scan(src, dst, op());
      case EXCLUSIVE_SCAN -> Collective.exclusiveScan(src, dst, op());
      case REDUCE_SCATTER -> Collective.reduceScatter(src, dst, op());
      case REDUCE_SCATTERV -> Collective.reduceScatterv(src, dst, source.counts, from, op());
    };
  }

  private ReduceOp op() {
    return Objects.requireNonNull(call.data().op);
  }
}
