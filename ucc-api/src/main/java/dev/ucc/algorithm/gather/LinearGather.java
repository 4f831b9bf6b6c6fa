package dev.ucc.algorithm.gather;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.DirectBlocks;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;

/** Each rank sends straight to the root, which takes p - 1 messages and each byte once. */
public final class LinearGather extends Algorithm {
  public LinearGather(CollectiveKind kind) {
    super("linear", kind);
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    long first = s.paceBytes(1);
    if (all.me() != s.call().root()) {
      DirectBlocks.send(s, s.call().root(), first);
      return;
    }
    for (int distance = 1; distance < all.size(); distance++) {
      int peer = all.around(distance);
      DirectBlocks.receive(s, peer, s.destination(peer) + first);
    }
    s.copyOwn(first);
  }
}
