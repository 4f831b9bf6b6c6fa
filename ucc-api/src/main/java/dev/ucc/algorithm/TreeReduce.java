package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;
import dev.ucc.spi.CallShape;

/** Reduce up a {@link Tree}, in rank order: log p steps, in which the root takes n log p bytes. */
final class TreeReduce extends Algorithm {
  TreeReduce() {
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
  void plan(Schedule s) {
    Group all = s.team.all();
    int root = s.call().root();
    long offset = s.paceElements(1) * s.elementBytes();
    long count = s.elements(0);
    long result = Schedule.DESTINATION + offset;
    long work = all.me() == root ? s.accumulatorsFor(result, count) : s.accumulators(count);
    long sum = Tree.reduce(s, all, root, s.widen(Schedule.SOURCE + offset, count), work, count);
    if (all.me() == root) {
      s.finish(sum, result, count, all.size());
    }
  }
}
