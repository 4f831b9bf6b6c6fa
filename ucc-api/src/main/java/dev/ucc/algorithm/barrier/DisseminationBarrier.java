package dev.ucc.algorithm.barrier;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;

/**
 * In round k each rank signals the one 2^k places on, so after log p rounds it has heard, at some
 * remove, from all. A rank talks to at most 2 log p others.
 */
public final class DisseminationBarrier extends Algorithm {
  public DisseminationBarrier() {
    super("dissemination", CollectiveKind.BARRIER);
  }

  @Override
  public void plan(Schedule s) {
    meet(s, s.team.all());
  }

  static void meet(Schedule s, RankGroup group) {
    for (int distance = 1; distance < group.size(); distance *= 2) {
      s.shift(group, distance, Schedule.SCRATCH, 0, Schedule.SCRATCH, 0);
    }
  }
}
