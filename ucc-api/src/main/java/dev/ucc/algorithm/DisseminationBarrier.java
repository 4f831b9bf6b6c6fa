package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;

/**
 * In round k each rank signals the one 2^k places on, so after log p rounds it has heard, at some
 * remove, from all. A rank talks to at most 2 log p others.
 */
final class DisseminationBarrier extends Algorithm {
  DisseminationBarrier() {
    super("dissemination", CollectiveKind.BARRIER);
  }

  @Override
  void plan(Schedule s) {
    meet(s, s.team.all());
  }

  static void meet(Schedule s, Group group) {
    for (int distance = 1; distance < group.size(); distance *= 2) {
      s.shift(group, distance, Schedule.SCRATCH, 0, Schedule.SCRATCH, 0);
    }
  }
}
