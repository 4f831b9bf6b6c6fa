package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;
import dev.ucc.spi.CallShape;

/**
 * A reduce-scatter by {@link Halving}, then a gather up a {@link Tree}: 2 log p steps, in which the
 * root takes 2 n bytes in place of n log p. It wins for long messages.
 */
final class HalvingReduce extends Algorithm {
  HalvingReduce() {
    super("halving", CollectiveKind.REDUCE);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.isLarge(call.teamSize());
  }

  @Override
  void plan(Schedule s) {
    Group all = s.team.all();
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
  static void reduce(Schedule s, Group group, int root, long own, long work, long count) {
    Halving.reduceScatter(s, group, own, work, count);
    Tree.gather(s, group, root, work, count, s.accumulatorBytes());
  }
}
