package dev.ucc.algorithm.reducescatter;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * Each block travels round the ring to its owner, and every rank adds its part on the way: p - 1
 * steps, and n (p - 1) / p bytes from each rank, to one neighbour. It wins for large blocks.
 */
public final class RingReduceScatter extends Algorithm {
  public RingReduceScatter(CollectiveKind kind) {
    super("ring", kind);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.ringKeepsUp(call.bytes(), call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    int size = all.size();
    int wide = s.accumulatorBytes();
    long offset = s.paceElements(size) * s.elementBytes();
    long longest = 0;
    for (int rank = 0; rank < size; rank++) {
      longest = Math.max(longest, s.elements(rank));
    }
    long arrival = s.accumulators(longest);
    long passing = s.accumulators(longest);
    long result = Schedule.DESTINATION + offset;
    long count = s.elements(all.around(-1));
    long sum = s.widen(s.source(all.around(-1)) + offset, count);
    for (int step = 1; step < size; step++) {
      int in = all.around(-step - 1);
      s.shift(all, 1, sum, count * wide, arrival, s.elements(in) * wide);
      count = s.elements(in);
      sum = step < size - 1 || s.call().inPlace() ? passing : s.accumulatorsFor(result, count);
      s.combine(arrival, s.widen(s.source(in) + offset, count), sum, count);
    }
    s.finish(sum, result, count, size);
  }
}
