package dev.ucc.algorithm.reduce;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.RecursiveHalving;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * A reduce-scatter by {@link RecursiveHalving}, then a gather up a {@link BinomialTree}: 2 log p
 * steps, in which the root takes 2 n bytes in place of n log p. It wins for long messages.
 */
public final class HalvingReduce extends Algorithm {
  public HalvingReduce() {
    super("halving", CollectiveKind.REDUCE);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.isLarge(call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    int root = s.call().root();
    long offset = s.paceSlices(all.size()) * s.elementBytes();
    long count = s.elements(0);
    long result = Schedule.DESTINATION + offset;
    long work = s.widen(Schedule.SOURCE + offset, count);
    long own = work;
    if (own < Schedule.SCRATCH) {
      work = all.me() == root ? s.accumulatorsFor(result, count) : s.accumulators(count);
    }
    reduce(s, all, root, own, work, count);
    if (all.me() == root) {
      s.finish(work, result, count, all.size());
    }
  }

  /** Combines the accumulators of two or more members in the root's {@code work}. */
  static void reduce(Schedule s, RankGroup group, int root, long own, long work, long count) {
    RecursiveHalving.reduceScatter(s, group, own, work, count);
    BinomialTree.gather(s, group, root, work, count, s.accumulatorBytes());
  }
}
