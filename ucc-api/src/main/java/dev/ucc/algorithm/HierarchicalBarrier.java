package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;

/** Fan-in on each host, a barrier among the hosts' leaders, and fan-out. */
final class HierarchicalBarrier extends Algorithm {
  HierarchicalBarrier() {
    super("leader_dissemination", CollectiveKind.BARRIER);
  }

  @Override
  void plan(Schedule s) {
    Group local = s.team.local();
    Tree.gather(s, local, 0, Schedule.SCRATCH, 0, 0);
    if (local.me() == 0) {
      DisseminationBarrier.meet(s, s.team.leaders(0));
    }
    Tree.broadcast(s, local, 0, Schedule.SCRATCH, 0);
  }
}
