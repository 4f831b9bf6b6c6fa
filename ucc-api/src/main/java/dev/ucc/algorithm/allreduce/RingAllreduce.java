package dev.ucc.algorithm.allreduce;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * A reduce-scatter round the ring, then an allgather: 2 (p - 1) steps, and 2 n (p - 1) / p bytes
 * from each rank, the least there can be. It wins for long messages. Each slice is finished by one
 * rank, so all get the same bits.
 */
public final class RingAllreduce extends Algorithm {
  public RingAllreduce() {
    super("ring", CollectiveKind.ALLREDUCE);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.ringKeepsUp(call.bytes(), call.teamSize());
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
    int size = group.size();
    int wide = s.accumulatorBytes();
    int narrow = s.elementBytes();
    long slice = Math.ceilDiv(count, size);
    long arrival = s.accumulators(slice);
    long last = result + group.me() * slice * narrow;
    long lastWork = s.accumulatorsFor(last, slice);
    long passing = size > 2 ? s.accumulators(slice) : lastWork;
    long sum = own + group.around(-1) * slice * wide;
    for (int step = 1; step < size; step++) {
      int in = group.around(-step - 1);
      long elements = length(count, slice, in);
      long sentBytes = length(count, slice, group.around(-step)) * wide;
      s.shift(group, 1, sum, sentBytes, arrival, elements * wide);
      sum = step == size - 1 ? lastWork : passing;
      s.combine(arrival, own + in * slice * wide, sum, elements);
    }
    s.finish(sum, last, length(count, slice, group.me()), ranks);
    for (int step = 0; step < size - 1; step++) {
      int out = group.around(-step);
      int in = group.around(-step - 1);
      s.shift(
          group,
          1,
          result + out * slice * narrow,
          length(count, slice, out) * narrow,
          result + in * slice * narrow,
          length(count, slice, in) * narrow);
    }
  }

  private static long length(long count, long slice, int index) {
    return Math.clamp(count - index * slice, 0, slice);
  }
}
