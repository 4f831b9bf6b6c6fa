package dev.ucc.algorithm.scatter;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.DirectBlocks;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;

/** The root sends straight to each rank: p - 1 messages, and each byte once. */
public final class LinearScatter extends Algorithm {
  public LinearScatter(CollectiveKind kind) {
    super("linear", kind);
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    long first = s.paceBytes(1);
    if (all.me() == s.call().root()) {
      for (int distance = 1; distance < all.size(); distance++) {
        DirectBlocks.send(s, all.around(distance), first);
      }
      s.copyOwn(first);
    } else {
      DirectBlocks.receive(s, s.call().root(), Schedule.DESTINATION + first);
    }
  }
}
