package dev.ucc.algorithm.reduce;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * Reduce up a {@link BinomialTree}, in rank order: log p steps, in which the root takes n log p
 * bytes.
 */
public final class TreeReduce extends Algorithm {
  public TreeReduce() {
    super("tree", CollectiveKind.REDUCE);
  }

  @Override
  public boolean keepsRankOrder() {
    return true;
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.reduceByTree(call.bytes(), call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    int root = s.call().root();
    long offset = s.paceElements(1) * s.elementBytes();
    long count = s.elements(0);
    long result = Schedule.DESTINATION + offset;
    long work = all.me() == root ? s.accumulatorsFor(result, count) : s.accumulators(count);
    long sum =
        BinomialTree.reduce(s, all, root, s.widen(Schedule.SOURCE + offset, count), work, count);
    if (all.me() == root) {
      s.finish(sum, result, count, all.size());
    }
  }
}
