package dev.ucc.algorithm.allreduce;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.RecursiveHalving;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * A reduce-scatter by {@link RecursiveHalving}, then an allgather by doubling: the ring's 2 n (p -
 * 1) / p bytes in 2 log p steps. It wins where the ring's slices would be short. Each slice is
 * finished by one rank, so all get the same bits.
 */
public final class HalvingAllreduce extends Algorithm {
  public HalvingAllreduce() {
    super("halving_doubling", CollectiveKind.ALLREDUCE);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.isLarge(call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    long offset = s.paceSlices(all.size()) * s.elementBytes();
    long count = s.elements(0);
    long own = s.widen(Schedule.SOURCE + offset, count);
    reduce(s, all, own, Schedule.DESTINATION + offset, count, all.size());
  }

  /** Turns the accumulators of two or more members, covering so many ranks, into the result. */
  static void reduce(Schedule s, RankGroup group, long own, long result, long count, int ranks) {
    long work = own >= Schedule.SCRATCH ? own : s.accumulatorsFor(result, count);
    RecursiveHalving.reduceScatter(s, group, own, work, count);
    long start = group.sliceStart(group.me(), count);
    long length = group.sliceStart(group.me() + 1, count) - start;
    s.finish(work + start * s.accumulatorBytes(), result + start * s.elementBytes(), length, ranks);
    RecursiveHalving.allgather(s, group, result, count, s.elementBytes(), RecursiveHalving.NOBODY);
  }
}
