package dev.ucc.algorithm.scan;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.Schedule;

/**
 * In round k each rank sends what it has combined to the rank 2^k above, which puts that on its
 * left: log p steps of n bytes. An exclusive scan also keeps the sum without the rank's own part.
 */
public final class RecursiveDoublingScan extends Algorithm {
  public RecursiveDoublingScan(CollectiveKind kind) {
    super("recursive_doubling", kind);
  }

  @Override
  public boolean keepsRankOrder() {
    return true;
  }

  @Override
  public void plan(Schedule s) {
    int me = s.team.all().me();
    int size = s.team.all().size();
    boolean exclusive = kind().equals(CollectiveKind.EXCLUSIVE_SCAN);
    long offset = s.paceElements(1) * s.elementBytes();
    long count = s.elements(0);
    long bytes = count * s.accumulatorBytes();
    long sum = s.widen(Schedule.SOURCE + offset, count);
    long work = s.accumulators(count);
    long below = s.accumulators(count);
    long later = s.accumulators(count);
    for (int distance = 1; distance < size; distance *= 2) {
      long arrival = distance == 1 ? below : later;
      if (me >= distance) {
        s.receive(me - distance, arrival, bytes);
      }
      if (me + distance < size) {
        s.send(me + distance, sum, bytes);
      }
      s.await();
      if (me >= distance) {
        s.combine(arrival, sum, work, count);
        sum = work;
        if (exclusive && distance > 1) {
          s.combine(arrival, below, below, count);
        }
      }
    }
    if (!exclusive) {
      s.finish(sum, Schedule.DESTINATION + offset, count, me + 1);
    } else if (me > 0) {
      s.finish(below, Schedule.DESTINATION + offset, count, me);
    }
  }
}
