package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;

/** Each rank sends straight to the root, which takes p - 1 messages and each byte once. */
final class LinearGather extends Algorithm {
  LinearGather(CollectiveKind kind) {
    super("linear", kind);
  }

  @Override
  void plan(Schedule s) {
    Group all = s.team.all();
    long first = s.paceBytes(1);
    if (all.me() != s.call().root()) {
      Blockwise.send(s, s.call().root(), first);
      return;
    }
    for (int distance = 1; distance < all.size(); distance++) {
      int peer = all.around(distance);
      Blockwise.receive(s, peer, s.destination(peer) + first);
    }
    s.copyOwn(first);
  }
}
