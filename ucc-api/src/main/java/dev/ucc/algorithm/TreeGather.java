package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;
import dev.ucc.spi.CallShape;

/**
 * Gather, or fan-in, up a {@link Tree}. The root takes log p messages in place of p, but blocks are
 * passed on up to log p times, so it wins for small ones.
 */
final class TreeGather extends Algorithm {
  TreeGather(CollectiveKind kind) {
    super("tree", kind);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.gatherByTree(call.bytes(), call.teamSize());
  }

  @Override
  void plan(Schedule s) {
    Group all = s.team.all();
    long first = s.paceBytes(all.size());
    long bytes = s.piece(s.call().sourceBytes(0));
    long array = s.scratch(bytes * all.size());
    s.copy(Schedule.SOURCE + first, array + all.me() * bytes, bytes);
    Tree.gather(s, all, s.call().root(), array, all.size(), bytes);
    for (int rank = 0; all.me() == s.call().root() && rank < all.size(); rank++) {
      s.copy(array + rank * bytes, s.destination(rank) + first, bytes);
    }
  }
}
