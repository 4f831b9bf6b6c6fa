package dev.ucc.algorithm.barrier;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;

/** Fan-in on each host, a barrier among the hosts' leaders, and fan-out. */
public final class HierarchicalBarrier extends Algorithm {
  public HierarchicalBarrier() {
    super("leader_dissemination", CollectiveKind.BARRIER);
  }

  @Override
  public void plan(Schedule s) {
    RankGroup local = s.team.local();
    BinomialTree.gather(s, local, 0, Schedule.SCRATCH, 0, 0);
    if (local.me() == 0) {
      DisseminationBarrier.meet(s, s.team.leaders(0));
    }
    BinomialTree.broadcast(s, local, 0, Schedule.SCRATCH, 0);
  }
}
