package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;
import dev.ucc.spi.CallShape;

/** {@link TreeGather} backwards, at the same cost. */
final class TreeScatter extends Algorithm {
  TreeScatter() {
    super("tree", CollectiveKind.SCATTER);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.gatherByTree(call.bytes(), call.teamSize());
  }

  @Override
  void plan(Schedule s) {
    Group all = s.team.all();
    long first = s.paceBytes(all.size());
    long bytes = s.piece(s.call().destinationBytes(0));
    long array = s.scratch(bytes * all.size());
    for (int rank = 0; all.me() == s.call().root() && rank < all.size(); rank++) {
      s.copy(s.source(rank) + first, array + rank * bytes, bytes);
    }
    Tree.scatter(s, all, s.call().root(), array, all.size(), bytes);
    if (!s.call().inPlace()) {
      s.copy(array + all.me() * bytes, Schedule.DESTINATION + first, bytes);
    }
  }
}
