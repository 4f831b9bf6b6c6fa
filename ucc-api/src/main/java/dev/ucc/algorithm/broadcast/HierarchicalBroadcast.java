package dev.ucc.algorithm.broadcast;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/** A broadcast among the hosts' leaders, then a tree on each host. Only leaders cross hosts. */
public final class HierarchicalBroadcast extends Algorithm {
  private final boolean sliced;

  private HierarchicalBroadcast(String name, boolean sliced) {
    super(name, CollectiveKind.BROADCAST);
    this.sliced = sliced;
  }

  public static Algorithm byTree() {
    return new HierarchicalBroadcast("leader_tree", false);
  }

  public static Algorithm bySlices() {
    return new HierarchicalBroadcast("leader_scatter_allgather", true);
  }

  @Override
  public boolean suits(CallShape call) {
    return sliced
        || !Thresholds.isLarge(call.hosts())
        || Thresholds.broadcastByTree(call.bytes(), call.hosts());
  }

  @Override
  public void plan(Schedule s) {
    int root = s.call().root();
    int leader = s.team.localLeader(root);
    long place = TreeBroadcast.buffer(s) + s.paceSlicedBytes(sliced ? s.team.hosts() : 1);
    long bytes = s.piece(TreeBroadcast.bytes(s.call()));
    if (s.team.local().me() == leader && sliced) {
      SlicedBroadcast.broadcast(s, s.team.leaders(root), s.team.hostOf(root), place, bytes);
    } else if (s.team.local().me() == leader) {
      BinomialTree.broadcast(s, s.team.leaders(root), s.team.hostOf(root), place, bytes);
    }
    BinomialTree.broadcast(s, s.team.local(), leader, place, bytes);
  }
}
