package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;
import dev.ucc.spi.CallShape;

/**
 * Reduce on each host, allreduce among their leaders, and broadcast on each host. What crosses
 * hosts is that of one rank a host, wherever the others are placed. Accumulators stay wide until
 * the leaders finish them, so halves still round once.
 */
final class HierarchicalAllreduce extends Algorithm {
  private final boolean ring;

  private HierarchicalAllreduce(String name, boolean ring) {
    super(name, CollectiveKind.ALLREDUCE);
    this.ring = ring;
  }

  static Algorithm byRecursiveDoubling() {
    return new HierarchicalAllreduce("leader_doubling", false);
  }

  static Algorithm byRing() {
    return new HierarchicalAllreduce("leader_ring", true);
  }

  @Override
  public boolean suits(CallShape call) {
    return ring || RecursiveDoublingAllreduce.beatsRing(call.bytes(), call.hosts());
  }

  @Override
  void plan(Schedule s) {
    Group local = s.team.local();
    int ranks = s.team.all().size();
    long offset = s.paceSlices(ring ? s.team.hosts() : 1) * s.elementBytes();
    long count = s.elements(0);
    long result = Schedule.DESTINATION + offset;
    long own = s.widen(Schedule.SOURCE + offset, count);
    long sum = Tree.reduce(s, local, 0, own, s.accumulators(count), count);
    if (local.me() == 0 && ring) {
      RingAllreduce.reduce(s, s.team.leaders(0), sum, result, count, ranks);
    } else if (local.me() == 0) {
      RecursiveDoublingAllreduce.reduce(s, s.team.leaders(0), sum, result, count, ranks);
    }
    Tree.broadcast(s, local, 0, result, count * s.elementBytes());
  }
}
