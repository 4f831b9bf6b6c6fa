package dev.ucc.algorithm.allgather;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * Each rank collects the blocks that follow its own, doubling them in each of log p rounds, for any
 * p. It moves n bytes like the ring, but through scratch memory, so it wins for small blocks.
 */
public final class BruckAllgather extends Algorithm {
  public BruckAllgather(CollectiveKind kind) {
    super("bruck", kind);
  }

  @Override
  public boolean suits(CallShape call) {
    return Thresholds.allgatherByBruck(call.bytes(), call.teamSize());
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    long first = s.paceBytes(all.size());
    long array = s.scratch(bytesOf(s, 0, all.size()));
    s.copy(Schedule.SOURCE + first, array, bytesOf(s, 0, 1));
    for (int held = 1; held < all.size(); held *= 2) {
      int blocks = Math.min(held, all.size() - held);
      long to = array + bytesOf(s, 0, held);
      s.shift(all, -held, array, bytesOf(s, 0, blocks), to, bytesOf(s, held, held + blocks));
    }
    long from = array;
    for (int distance = 0; distance < all.size(); distance++) {
      long bytes = bytesOf(s, distance, distance + 1);
      s.copy(from, s.destination(all.around(distance)) + first, bytes);
      from += bytes;
    }
  }

  /** Returns this pass's bytes of the blocks in a range of distances after this rank. */
  private static long bytesOf(Schedule s, int start, int end) {
    long bytes = 0;
    for (int distance = start; distance < end; distance++) {
      bytes += s.piece(s.call().destinationBytes(s.team.all().around(distance)));
    }
    return bytes;
  }
}
