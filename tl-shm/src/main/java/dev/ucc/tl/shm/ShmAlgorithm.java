package dev.ucc.tl.shm;

import static dev.ucc.CollectiveKind.ALLGATHER;
import static dev.ucc.CollectiveKind.ALLGATHERV;
import static dev.ucc.CollectiveKind.ALLREDUCE;
import static dev.ucc.CollectiveKind.ALLTOALL;
import static dev.ucc.CollectiveKind.BARRIER;
import static dev.ucc.CollectiveKind.BROADCAST;
import static dev.ucc.CollectiveKind.EXCLUSIVE_SCAN;
import static dev.ucc.CollectiveKind.FAN_IN;
import static dev.ucc.CollectiveKind.FAN_OUT;
import static dev.ucc.CollectiveKind.GATHER;
import static dev.ucc.CollectiveKind.REDUCE;
import static dev.ucc.CollectiveKind.REDUCE_SCATTER;
import static dev.ucc.CollectiveKind.REDUCE_SCATTERV;
import static dev.ucc.CollectiveKind.SCAN;
import static dev.ucc.CollectiveKind.SCATTER;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlTask;
import java.util.List;
import java.util.Optional;

/**
 * One of the team's segment's collectives. Those whose counts only two ranks know cannot agree on
 * their steps, and so take the shared algorithms over links.
 *
 * @param divided whether each member reads its own piece of what another publishes
 */
record ShmAlgorithm(String name, CollectiveKind kind, Readers readers, boolean divided)
    implements TlAlgorithm {

  /** Who reads whom. */
  enum Readers {
    ALL_READ_ALL,
    ALL_READ_ROOT,
    ROOT_READS_ALL,
    HIGHER_READ_LOWER
  }

  private static final String DIRECT = "direct";
  private static final String SLICED = "sliced";

  /** A direct allreduce reads all other members' data whole; beyond this, slices are quicker. */
  private static final long DIRECT_READ_BYTES = 64 * 1024;

  static final List<TlAlgorithm> ALL =
      List.of(
          new ShmAlgorithm(DIRECT, BARRIER, Readers.ALL_READ_ALL, false),
          new ShmAlgorithm(DIRECT, FAN_IN, Readers.ROOT_READS_ALL, false),
          new ShmAlgorithm(DIRECT, FAN_OUT, Readers.ALL_READ_ROOT, false),
          new ShmAlgorithm(DIRECT, BROADCAST, Readers.ALL_READ_ROOT, false),
          new ShmAlgorithm(DIRECT, ALLGATHER, Readers.ALL_READ_ALL, false),
          new ShmAlgorithm(DIRECT, ALLGATHERV, Readers.ALL_READ_ALL, false),
          new ShmAlgorithm(DIRECT, ALLTOALL, Readers.ALL_READ_ALL, true),
          new ShmAlgorithm(DIRECT, GATHER, Readers.ROOT_READS_ALL, false),
          new ShmAlgorithm(DIRECT, SCATTER, Readers.ALL_READ_ROOT, true),
          new ShmAlgorithm(DIRECT, ALLREDUCE, Readers.ALL_READ_ALL, false),
          new ShmAlgorithm(SLICED, ALLREDUCE, Readers.ALL_READ_ALL, true),
          new ShmAlgorithm(DIRECT, REDUCE, Readers.ROOT_READS_ALL, false),
          new ShmAlgorithm(DIRECT, SCAN, Readers.HIGHER_READ_LOWER, false),
          new ShmAlgorithm(DIRECT, EXCLUSIVE_SCAN, Readers.HIGHER_READ_LOWER, false),
          new ShmAlgorithm(DIRECT, REDUCE_SCATTER, Readers.ALL_READ_ALL, true),
          new ShmAlgorithm(DIRECT, REDUCE_SCATTERV, Readers.ALL_READ_ALL, true));

  @Override
  public boolean keepsRankOrder() {
    return true;
  }

  @Override
  public Optional<String> refusal(CallShape call) {
    long unit = call.op() == null ? 1 : call.type().byteSize();
    return unit * (divided ? call.teamSize() : 1) <= SegmentLayout.MIN_SLOT_BYTES
        ? Optional.empty()
        : Optional.of("a slot may have no room for one element of each piece");
  }

  @Override
  public boolean suits(CallShape call) {
    if (kind.equals(ALLREDUCE)) {
      // Two members read as much either way. Slices take twice the steps, for half the arithmetic.
      return divided
          || (call.teamSize() == 2 && !isCostly(call))
          || call.bytes() * (call.teamSize() - 1) <= DIRECT_READ_BYTES;
    }
    // One member would combine everybody's data alone, which a tree over links shares out.
    boolean lopsided = call.op() != null && readers != Readers.ALL_READ_ALL;
    return !lopsided || call.teamSize() <= 8 || call.bytes() <= 4096;
  }

  /** Returns whether combining takes much longer than copying. */
  private static boolean isCostly(CallShape call) {
    ReduceOp op = call.op();
    return call.type().equals(DataType.FLOAT16)
        || call.type().equals(DataType.BFLOAT16)
        || (op != null && op.combiner().isPresent());
  }

  boolean reduces() {
    return List.of(ALLREDUCE, REDUCE, SCAN, EXCLUSIVE_SCAN, REDUCE_SCATTER, REDUCE_SCATTERV)
        .contains(kind);
  }

  TlTask task(TeamSegment segment, ZeroCopyReads zeroCopy, ShmContext context) {
    return name.equals(SLICED) || kind.equals(ALLGATHERV) || kind.equals(REDUCE_SCATTERV)
        ? steppedTask(segment, zeroCopy, context)
        : new ShortTask(this, segment, zeroCopy, context);
  }

  SteppedTask steppedTask(TeamSegment segment, ZeroCopyReads zeroCopy, ShmContext context) {
    if (name.equals(SLICED)) {
      return new SlicedAllreduce(this, segment, zeroCopy, context);
    }
    return reduces()
        ? new DirectReduction(this, segment, zeroCopy, context)
        : new DirectMove(this, segment, zeroCopy, context);
  }
}
