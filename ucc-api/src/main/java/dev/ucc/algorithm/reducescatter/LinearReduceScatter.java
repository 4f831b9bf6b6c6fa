package dev.ucc.algorithm.reducescatter;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * Each rank sends each block straight to its owner, which combines them in rank order: one step of
 * p - 1 messages. It wins for small blocks.
 */
public final class LinearReduceScatter extends Algorithm {
  public LinearReduceScatter(CollectiveKind kind) {
    super("linear", kind);
  }

  @Override
  public boolean keepsRankOrder() {
    return true;
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.reduceScatterDirectly(call.bytes(), call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    int me = all.me();
    long offset = s.paceElements(all.size()) * s.elementBytes();
    long count = s.elements(me);
    long bytes = count * s.accumulatorBytes();
    long arrivals = s.accumulators(count * all.size());
    for (int distance = 1; distance < all.size(); distance++) {
      int from = all.around(-distance);
      int to = all.around(distance);
      long elements = s.elements(to);
      s.receive(from, arrivals + from * bytes, bytes);
      s.send(to, s.widen(s.source(to) + offset, elements), elements * s.accumulatorBytes());
    }
    long own = s.widen(s.source(me) + offset, count);
    s.await();
    long result = Schedule.DESTINATION + offset;
    long work = s.call().inPlace() ? s.accumulators(count) : s.accumulatorsFor(result, count);
    long sum = me == 0 ? own : arrivals;
    for (int rank = 1; rank < all.size(); rank++) {
      s.combine(sum, rank == me ? own : arrivals + rank * bytes, work, count);
      sum = work;
    }
    s.finish(sum, result, count, all.size());
  }
}
