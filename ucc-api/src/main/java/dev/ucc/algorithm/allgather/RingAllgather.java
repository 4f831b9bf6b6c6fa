package dev.ucc.algorithm.allgather;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;

/**
 * Each block travels round the ring: p - 1 steps, and n (p - 1) / p bytes from each rank, with no
 * scratch memory. It wins for large blocks.
 */
public final class RingAllgather extends Algorithm {
  public RingAllgather(CollectiveKind kind) {
    super("ring", kind);
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    long first = s.paceBytes(1);
    for (int step = 0; step < all.size() - 1; step++) {
      int out = all.around(-step);
      int in = all.around(-step - 1);
      s.receive(all.around(-1), s.destination(in) + first, s.piece(s.call().destinationBytes(in)));
      long from = step == 0 ? Schedule.SOURCE : s.destination(out);
      s.send(all.around(1), from + first, s.piece(s.call().destinationBytes(out)));
      if (step == 0) {
        s.copyOwn(first);
      }
      s.await();
    }
  }
}
