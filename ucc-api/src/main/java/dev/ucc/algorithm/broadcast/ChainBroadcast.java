package dev.ucc.algorithm.broadcast;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * Each rank hands piece after piece to the next. The last has the first piece after p - 1 steps,
 * but no rank sends more than n bytes, so it wins for long messages.
 */
public final class ChainBroadcast extends Algorithm {
  public ChainBroadcast() {
    super("chain", CollectiveKind.BROADCAST);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.broadcastByChain(call.bytes(), call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    int root = s.call().root();
    long place = TreeBroadcast.buffer(s) + s.pacePipeline(all.size() - 1);
    long bytes = s.piece(TreeBroadcast.bytes(s.call()));
    if (all.me() != root) {
      s.receive(all.around(-1), place, bytes);
      s.await();
    }
    if (all.around(1) != root) {
      s.send(all.around(1), place, bytes);
    }
  }
}
