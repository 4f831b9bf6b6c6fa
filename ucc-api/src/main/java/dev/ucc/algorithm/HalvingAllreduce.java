package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;
import dev.ucc.spi.CallShape;

/**
 * A reduce-scatter by {@link Halving}, then an allgather by doubling: the ring's 2 n (p - 1) / p
 * bytes in 2 log p steps. It wins where the ring's slices would be short. Each slice is finished by
 * one rank, so all get the same bits.
 */
final class HalvingAllreduce extends Algorithm {
  HalvingAllreduce() {
    super("halving_doubling", CollectiveKind.ALLREDUCE);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.isLarge(call.teamSize());
  }

  @Override
  void plan(Schedule s) {
    Group all = s.team.all();
    long offset = s.paceSlices(all.size()) * s.elementBytes();
    long count = s.elements(0);
    long own = s.widen(Schedule.SOURCE + offset, count);
    reduce(s, all, own, Schedule.DESTINATION + offset, count, all.size());
  }

  /** Turns the accumulators of two or more members, covering so many ranks, into the result. */
  static void reduce(Schedule s, Group group, long own, long result, long count, int ranks) {
    long work = own >= Schedule.SCRATCH ? own : s.accumulatorsFor(result, count);
    Halving.reduceScatter(s, group, own, work, count);
    long start = group.sliceStart(group.me(), count);
    long length = group.sliceStart(group.me() + 1, count) - start;
    s.finish(work + start * s.accumulatorBytes(), result + start * s.elementBytes(), length, ranks);
    Halving.allgather(s, group, result, count, s.elementBytes(), Halving.NOBODY);
  }
}
