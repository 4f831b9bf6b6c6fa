package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;

/**
 * The root scatters slices down a {@link Tree}, and all gather them by doubling: 2 log p steps, in
 * which the root sends 2 n bytes in place of n log p. It wins for messages that are too long for a
 * tree and too short to fill a chain.
 */
final class SlicedBroadcast extends Algorithm {
  SlicedBroadcast() {
    super("scatter_allgather", CollectiveKind.BROADCAST);
  }

  @Override
  void plan(Schedule s) {
    Group all = s.team.all();
    long place = TreeBroadcast.buffer(s) + s.paceSlicedBytes(all.size());
    broadcast(s, all, s.call().root(), place, s.piece(TreeBroadcast.bytes(s.call())));
  }

  /** Copies the root's bytes to the same place on all members. */
  static void broadcast(Schedule s, Group group, int root, long place, long bytes) {
    Tree.scatter(s, group, root, place, bytes, 1);
    s.await();
    Halving.allgather(s, group, place, bytes, 1, root);
  }
}
