package dev.ucc.algorithm.reduce;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/** A tree on each host, then a reduce among their leaders. Only leaders cross hosts. */
public final class HierarchicalReduce extends Algorithm {
  private final boolean halving;

  private HierarchicalReduce(String name, boolean halving) {
    super(name, CollectiveKind.REDUCE);
    this.halving = halving;
  }

  public static Algorithm byTree() {
    return new HierarchicalReduce("leader_tree", false);
  }

  public static Algorithm byHalving() {
    return new HierarchicalReduce("leader_halving", true);
  }

  @Override
  public boolean suits(CallShape call) {
    return halving || Thresholds.reduceByTree(call.bytes(), call.hosts());
  }

  @Override
  public void plan(Schedule s) {
    int root = s.call().root();
    int leader = s.team.localLeader(root);
    long offset = s.paceSlices(halving ? s.team.hosts() : 1) * s.elementBytes();
    long count = s.elements(0);
    long work = s.accumulators(count);
    long sum = s.widen(Schedule.SOURCE + offset, count);
    sum = BinomialTree.reduce(s, s.team.local(), leader, sum, work, count);
    if (s.team.local().me() == leader && halving) {
      HalvingReduce.reduce(s, s.team.leaders(root), s.team.hostOf(root), sum, work, count);
      sum = work;
    } else if (s.team.local().me() == leader) {
      sum = BinomialTree.reduce(s, s.team.leaders(root), s.team.hostOf(root), sum, work, count);
    }
    if (s.team.all().me() == root) {
      s.finish(sum, Schedule.DESTINATION + offset, count, s.team.all().size());
    }
  }
}
