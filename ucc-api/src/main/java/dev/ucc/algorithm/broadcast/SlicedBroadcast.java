package dev.ucc.algorithm.broadcast;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.RecursiveHalving;
import dev.ucc.algorithm.schedule.Schedule;

/**
 * The root scatters slices down a {@link BinomialTree}, and all gather them by doubling: 2 log p
 * steps, in which the root sends 2 n bytes in place of n log p. It wins for messages that are too
 * long for a tree and too short to fill a chain.
 */
public final class SlicedBroadcast extends Algorithm {
  public SlicedBroadcast() {
    super("scatter_allgather", CollectiveKind.BROADCAST);
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    long place = TreeBroadcast.buffer(s) + s.paceSlicedBytes(all.size());
    broadcast(s, all, s.call().root(), place, s.piece(TreeBroadcast.bytes(s.call())));
  }

  /** Copies the root's bytes to the same place on all members. */
  static void broadcast(Schedule s, RankGroup group, int root, long place, long bytes) {
    BinomialTree.scatter(s, group, root, place, bytes, 1);
    s.await();
    RecursiveHalving.allgather(s, group, place, bytes, 1, root);
  }
}
