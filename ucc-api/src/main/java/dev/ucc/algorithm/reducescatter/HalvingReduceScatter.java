package dev.ucc.algorithm.reducescatter;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.allgather.BruckAllgather;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * {@link BruckAllgather} backwards. Each rank lines up the blocks, its own first, and in each of
 * log p rounds hands on the far half to be added. It moves the ring's n (p - 1) / p bytes, but
 * through scratch memory, so it wins where the ring's pieces would be short.
 */
public final class HalvingReduceScatter extends Algorithm {
  public HalvingReduceScatter(CollectiveKind kind) {
    super("halving", kind);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.isLarge(call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    int size = all.size();
    int wide = s.accumulatorBytes();
    long offset = s.paceElements(size) * s.elementBytes();
    long sums = s.accumulators(elementsOf(s, 0, size));
    long arrival = s.accumulators(elementsOf(s, 0, size / 2));
    long to = sums;
    for (int distance = 0; distance < size; distance++) {
      int owner = all.around(distance);
      s.widenInto(s.source(owner) + offset, to, s.elements(owner));
      to += s.elements(owner) * wide;
    }
    for (int held = Integer.highestOneBit(size - 1); held > 0; held /= 2) {
      int blocks = Math.min(held, size - held);
      long count = elementsOf(s, 0, blocks);
      long far = sums + elementsOf(s, 0, held) * wide;
      s.shift(all, held, far, elementsOf(s, held, held + blocks) * wide, arrival, count * wide);
      s.combine(arrival, sums, sums, count);
    }
    s.finish(sums, Schedule.DESTINATION + offset, s.elements(all.me()), size);
  }

  /** Returns this pass's elements of the blocks in a range of distances after this rank. */
  private static long elementsOf(Schedule s, int start, int end) {
    long count = 0;
    for (int distance = start; distance < end; distance++) {
      count += s.elements(s.team.all().around(distance));
    }
    return count;
  }
}
