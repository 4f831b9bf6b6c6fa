package dev.ucc.algorithm;

import static dev.ucc.CollectiveKind.ALLGATHER;
import static dev.ucc.CollectiveKind.ALLGATHERV;
import static dev.ucc.CollectiveKind.ALLTOALL;
import static dev.ucc.CollectiveKind.ALLTOALLV;
import static dev.ucc.CollectiveKind.BROADCAST;
import static dev.ucc.CollectiveKind.EXCLUSIVE_SCAN;
import static dev.ucc.CollectiveKind.FAN_IN;
import static dev.ucc.CollectiveKind.FAN_OUT;
import static dev.ucc.CollectiveKind.GATHER;
import static dev.ucc.CollectiveKind.GATHERV;
import static dev.ucc.CollectiveKind.REDUCE_SCATTER;
import static dev.ucc.CollectiveKind.REDUCE_SCATTERV;
import static dev.ucc.CollectiveKind.SCAN;
import static dev.ucc.CollectiveKind.SCATTER;
import static dev.ucc.CollectiveKind.SCATTERV;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.allgather.BruckAllgather;
import dev.ucc.algorithm.allgather.HierarchicalAllgather;
import dev.ucc.algorithm.allgather.RingAllgather;
import dev.ucc.algorithm.allreduce.HalvingAllreduce;
import dev.ucc.algorithm.allreduce.HierarchicalAllreduce;
import dev.ucc.algorithm.allreduce.RecursiveDoublingAllreduce;
import dev.ucc.algorithm.allreduce.RingAllreduce;
import dev.ucc.algorithm.alltoall.BruckAlltoall;
import dev.ucc.algorithm.alltoall.PairwiseAlltoall;
import dev.ucc.algorithm.barrier.DisseminationBarrier;
import dev.ucc.algorithm.barrier.HierarchicalBarrier;
import dev.ucc.algorithm.barrier.SignatureCheck;
import dev.ucc.algorithm.broadcast.ChainBroadcast;
import dev.ucc.algorithm.broadcast.HierarchicalBroadcast;
import dev.ucc.algorithm.broadcast.SlicedBroadcast;
import dev.ucc.algorithm.broadcast.TreeBroadcast;
import dev.ucc.algorithm.gather.LinearGather;
import dev.ucc.algorithm.gather.TreeGather;
import dev.ucc.algorithm.reduce.HalvingReduce;
import dev.ucc.algorithm.reduce.HierarchicalReduce;
import dev.ucc.algorithm.reduce.TreeReduce;
import dev.ucc.algorithm.reducescatter.HalvingReduceScatter;
import dev.ucc.algorithm.reducescatter.LinearReduceScatter;
import dev.ucc.algorithm.reducescatter.RingReduceScatter;
import dev.ucc.algorithm.scan.RecursiveDoublingScan;
import dev.ucc.algorithm.scatter.LinearScatter;
import dev.ucc.algorithm.scatter.TreeScatter;
import dev.ucc.algorithm.schedule.Algorithm;
import java.util.List;

/**
 * Lists the algorithms. A collective takes the first that suits the call, and their order gives the
 * numbers that {@code TUNE} settings use, so add only at the end.
 */
public final class Algorithms {
  /** For any transport with links. */
  public static final List<Algorithm> SHARED =
      List.of(
          new DisseminationBarrier(),
          new TreeBroadcast(FAN_OUT),
          new TreeGather(FAN_IN),
          new TreeBroadcast(BROADCAST),
          new ChainBroadcast(),
          new RecursiveDoublingAllreduce(),
          new RingAllreduce(),
          new TreeReduce(),
          new RecursiveDoublingScan(SCAN),
          new RecursiveDoublingScan(EXCLUSIVE_SCAN),
          new BruckAllgather(ALLGATHER),
          new RingAllgather(ALLGATHER),
          new BruckAllgather(ALLGATHERV),
          new RingAllgather(ALLGATHERV),
          new TreeGather(GATHER),
          new LinearGather(GATHER),
          new LinearGather(GATHERV),
          new TreeScatter(),
          new LinearScatter(SCATTER),
          new LinearScatter(SCATTERV),
          PairwiseAlltoall.manyAtOnce(ALLTOALL),
          PairwiseAlltoall.oneAtATime(ALLTOALL),
          PairwiseAlltoall.manyAtOnce(ALLTOALLV),
          PairwiseAlltoall.oneAtATime(ALLTOALLV),
          new LinearReduceScatter(REDUCE_SCATTER),
          new RingReduceScatter(REDUCE_SCATTER),
          new LinearReduceScatter(REDUCE_SCATTERV),
          new RingReduceScatter(REDUCE_SCATTERV),
          new SlicedBroadcast(),
          new HalvingAllreduce(),
          new HalvingReduce(),
          new BruckAlltoall(),
          new HalvingReduceScatter(REDUCE_SCATTER),
          new HalvingReduceScatter(REDUCE_SCATTERV));

  /**
   * For teams on several hosts, over each pair's best link. They stand in one list with the shared
   * ones, so their names must differ from those.
   */
  public static final List<Algorithm> HIERARCHICAL =
      List.of(
          new HierarchicalBarrier(),
          HierarchicalBroadcast.byTree(),
          HierarchicalBroadcast.bySlices(),
          HierarchicalAllreduce.byRecursiveDoubling(),
          HierarchicalAllreduce.byRing(),
          HierarchicalAllreduce.byHalving(),
          HierarchicalReduce.byTree(),
          HierarchicalReduce.byHalving(),
          HierarchicalAllgather.byRing(),
          HierarchicalAllgather.byBruck());

  private Algorithms() {}

  /** Returns what compares the ranks' calls while a device runs them. */
  public static Algorithm signatureCheck(CollectiveKind kind) {
    return new SignatureCheck(kind);
  }

  /** Returns what a team of one runs. */
  public static Algorithm alone(CollectiveKind kind) {
    return new LocalCopy(kind);
  }
}
