package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;

/** A tree on each host, then one among their leaders. Each host sends out n bytes, once. */
final class HierarchicalReduce extends Algorithm {
  HierarchicalReduce() {
    super("leader_tree", CollectiveKind.REDUCE);
  }

  @Override
  void plan(Schedule s) {
    int root = s.call().root();
    int leader = s.team.localLeader(root);
    long offset = s.paceElements(1) * s.elementBytes();
    long count = s.elements(0);
    long work = s.accumulators(count);
    long sum = s.widen(Schedule.SOURCE + offset, count);
    sum = Tree.reduce(s, s.team.local(), leader, sum, work, count);
    if (s.team.local().me() == leader) {
      sum = Tree.reduce(s, s.team.leaders(root), s.team.hostOf(root), sum, work, count);
    }
    if (s.team.all().me() == root) {
      s.finish(sum, Schedule.DESTINATION + offset, count, s.team.all().size());
    }
  }
}
