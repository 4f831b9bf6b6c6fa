package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;

/** The root sends straight to each rank: p - 1 messages, and each byte once. */
final class LinearScatter extends Algorithm {
  LinearScatter(CollectiveKind kind) {
    super("linear", kind);
  }

  @Override
  void plan(Schedule s) {
    Group all = s.team.all();
    long first = s.paceBytes(1);
    if (all.me() == s.call().root()) {
      for (int distance = 1; distance < all.size(); distance++) {
        Blockwise.send(s, all.around(distance), first);
      }
      s.copyOwn(first);
    } else {
      Blockwise.receive(s, s.call().root(), Schedule.DESTINATION + first);
    }
  }
}
