package dev.ucc.algorithm.scatter;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.gather.TreeGather;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/** {@link TreeGather} backwards, at the same cost. */
public final class TreeScatter extends Algorithm {
  public TreeScatter() {
    super("tree", CollectiveKind.SCATTER);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.gatherByTree(call.bytes(), call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    long first = s.paceBytes(all.size());
    long bytes = s.piece(s.call().destinationBytes(0));
    long array = s.scratch(bytes * all.size());
    for (int rank = 0; all.me() == s.call().root() && rank < all.size(); rank++) {
      s.copy(s.source(rank) + first, array + rank * bytes, bytes);
    }
    BinomialTree.scatter(s, all, s.call().root(), array, all.size(), bytes);
    if (!s.call().inPlace()) {
      s.copy(array + all.me() * bytes, Schedule.DESTINATION + first, bytes);
    }
  }
}
