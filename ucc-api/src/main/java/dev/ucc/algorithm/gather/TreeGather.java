package dev.ucc.algorithm.gather;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * Gather, or fan-in, up a {@link BinomialTree}. The root takes log p messages in place of p, but
 * blocks are passed on up to log p times, so it wins for small ones.
 */
public final class TreeGather extends Algorithm {
  public TreeGather(CollectiveKind kind) {
    super("tree", kind);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.gatherByTree(call.bytes(), call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    long first = s.paceBytes(all.size());
    long bytes = s.piece(s.call().sourceBytes(0));
    long array = s.scratch(bytes * all.size());
    s.copy(Schedule.SOURCE + first, array + all.me() * bytes, bytes);
    BinomialTree.gather(s, all, s.call().root(), array, all.size(), bytes);
    for (int rank = 0; all.me() == s.call().root() && rank < all.size(); rank++) {
      s.copy(array + rank * bytes, s.destination(rank) + first, bytes);
    }
  }
}
