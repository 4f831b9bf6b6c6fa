package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;

/** A tree among the hosts' leaders, then one on each host. Each host takes in n bytes, once. */
final class HierarchicalBroadcast extends Algorithm {
  HierarchicalBroadcast() {
    super("leader_tree", CollectiveKind.BROADCAST);
  }

  @Override
  void plan(Schedule s) {
    int root = s.call().root();
    int leader = s.team.localLeader(root);
    long place = TreeBroadcast.buffer(s) + s.paceBytes(1);
    long bytes = s.piece(TreeBroadcast.bytes(s.call()));
    if (s.team.local().me() == leader) {
      Tree.broadcast(s, s.team.leaders(root), s.team.hostOf(root), place, bytes);
    }
    Tree.broadcast(s, s.team.local(), leader, place, bytes);
  }
}
