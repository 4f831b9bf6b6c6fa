package dev.ucc.algorithm.broadcast;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.TlCall;

/**
 * Broadcast, or fan-out, down a {@link BinomialTree}: log p steps, in which the root sends n log p
 * bytes. It wins for short messages.
 */
public final class TreeBroadcast extends Algorithm {
  public TreeBroadcast(CollectiveKind kind) {
    super("tree", kind);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.broadcastByTree(call.bytes(), call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    long place = buffer(s) + s.paceBytes(1);
    BinomialTree.broadcast(s, s.team.all(), s.call().root(), place, s.piece(bytes(s.call())));
  }

  /** Returns the place of a broadcast's one buffer. */
  static long buffer(Schedule s) {
    return s.team.all().me() == s.call().root() ? Schedule.SOURCE : Schedule.DESTINATION;
  }

  static long bytes(TlCall call) {
    return Math.max(call.sourceBytes(0), call.destinationBytes(0));
  }
}
