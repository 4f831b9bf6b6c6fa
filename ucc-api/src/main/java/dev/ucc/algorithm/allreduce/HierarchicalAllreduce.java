package dev.ucc.algorithm.allreduce;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * Reduce on each host, allreduce among their leaders, and broadcast on each host. What crosses
 * hosts is that of one rank a host, wherever the others are placed. Accumulators stay wide until
 * the leaders finish them, so halves still round once.
 */
public final class HierarchicalAllreduce extends Algorithm {
  private enum Across {
    DOUBLING,
    RING,
    HALVING
  }

  private final Across across;

  private HierarchicalAllreduce(String name, Across across) {
    super(name, CollectiveKind.ALLREDUCE);
    this.across = across;
  }

  public static Algorithm byRecursiveDoubling() {
    return new HierarchicalAllreduce("leader_doubling", Across.DOUBLING);
  }

  public static Algorithm byRing() {
    return new HierarchicalAllreduce("leader_ring", Across.RING);
  }

  public static Algorithm byHalving() {
    return new HierarchicalAllreduce("leader_halving", Across.HALVING);
  }

  @Override
  public boolean suits(CallShape call) {
    return switch (across) {
      case DOUBLING -> Thresholds.allreduceByDoubling(call.bytes(), call.hosts());
      case RING -> Thresholds.ringKeepsUp(call.bytes(), call.hosts());
      case HALVING -> true;
    };
  }

  @Override
  public void plan(Schedule s) {
    RankGroup local = s.team.local();
    int ranks = s.team.all().size();
    long offset = s.paceSlices(across == Across.DOUBLING ? 1 : s.team.hosts()) * s.elementBytes();
    long count = s.elements(0);
    long result = Schedule.DESTINATION + offset;
    long own = s.widen(Schedule.SOURCE + offset, count);
    long sum = BinomialTree.reduce(s, local, 0, own, s.accumulators(count), count);
    if (local.me() == 0) {
      RankGroup leaders = s.team.leaders(0);
      switch (across) {
        case DOUBLING -> RecursiveDoublingAllreduce.reduce(s, leaders, sum, result, count, ranks);
        case RING -> RingAllreduce.reduce(s, leaders, sum, result, count, ranks);
        case HALVING -> HalvingAllreduce.reduce(s, leaders, sum, result, count, ranks);
      }
    }
    BinomialTree.broadcast(s, local, 0, result, count * s.elementBytes());
  }
}
