package dev.ucc.algorithm.allreduce;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * In round k, ranks that differ in bit k swap what they have, and both combine it, lower rank on
 * the left: log p steps of n bytes. If p is no power of two, the first few even ranks hand their
 * data to a neighbour and get the result back, in two more steps. It wins for short messages.
 */
public final class RecursiveDoublingAllreduce extends Algorithm {
  public RecursiveDoublingAllreduce() {
    super("recursive_doubling", CollectiveKind.ALLREDUCE);
  }

  @Override
  public boolean keepsRankOrder() {
    return true;
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.allreduceByDoubling(call.bytes(), call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    long offset = s.paceElements(1) * s.elementBytes();
    long count = s.elements(0);
    long own = s.widen(Schedule.SOURCE + offset, count);
    reduce(s, all, own, Schedule.DESTINATION + offset, count, all.size());
  }

  /** Turns the accumulators of two or more members, covering so many ranks, into the result. */
  static void reduce(Schedule s, RankGroup group, long own, long result, long count, int ranks) {
    int me = group.me();
    int power = Integer.highestOneBit(group.size());
    int extra = group.size() - power;
    long bytes = count * s.accumulatorBytes();
    if (me < 2 * extra && me % 2 == 0) {
      s.send(group.rank(me + 1), own, bytes);
      s.await();
      s.receive(group.rank(me + 1), result, count * s.elementBytes());
      s.await();
      return;
    }
    long work = s.accumulatorsFor(result, count);
    long arrival = s.accumulators(count);
    long sum = own;
    if (me < 2 * extra) {
      s.receive(group.rank(me - 1), arrival, bytes);
      s.await();
      s.combine(arrival, sum, work, count);
      sum = work;
    }
    int index = me < 2 * extra ? me / 2 : me - extra;
    for (int bit = 1; bit < power; bit *= 2) {
      int other = index ^ bit;
      int peer = group.rank(other < extra ? 2 * other + 1 : other + extra);
      s.receive(peer, arrival, bytes);
      s.send(peer, sum, bytes);
      s.await();
      s.combine(index < other ? sum : arrival, index < other ? arrival : sum, work, count);
      sum = work;
    }
    s.finish(sum, result, count, ranks);
    if (me < 2 * extra) {
      s.send(group.rank(me - 1), result, count * s.elementBytes());
    }
  }
}
