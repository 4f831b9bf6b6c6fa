package dev.ucc.algorithm.alltoall;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.DirectBlocks;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * In round k, the two ranks that add up to k swap their blocks: p rounds, and each byte moves once.
 * Small blocks take many rounds at once, to hide the latency; large ones take one at a time, so
 * that senders do not crowd a receiver. In place, a block arrives in scratch memory.
 */
public final class PairwiseAlltoall extends Algorithm {
  private final int roundsAtOnce;

  private PairwiseAlltoall(String name, CollectiveKind kind, int roundsAtOnce) {
    super(name, kind);
    this.roundsAtOnce = roundsAtOnce;
  }

  public static Algorithm manyAtOnce(CollectiveKind kind) {
    return new PairwiseAlltoall("linear", kind, 16);
  }

  public static Algorithm oneAtATime(CollectiveKind kind) {
    return new PairwiseAlltoall("pairwise", kind, 1);
  }

  @Override
  public boolean suits(CallShape call) {
    return !(kind().equals(CollectiveKind.ALLTOALL)
            && Thresholds.alltoallByBruck(call.bytes(), call.teamSize()))
        && (roundsAtOnce == 1 || Thresholds.alltoallManyAtOnce(call.bytes(), call.teamSize()));
  }

  @Override
  public void plan(Schedule s) {
    int size = s.team.all().size();
    int me = s.team.all().me();
    boolean inPlace = s.call().inPlace();
    long first = s.paceBytes(roundsAtOnce);
    long longest = 0;
    for (int rank = 0; inPlace && rank < size; rank++) {
      longest = Math.max(longest, s.piece(s.call().destinationBytes(rank)));
    }
    long arrivals = s.scratch(longest * Math.min(size, roundsAtOnce));
    for (int start = 0; start < size; start += roundsAtOnce) {
      int rounds = Math.min(roundsAtOnce, size - start);
      for (int i = 0; i < rounds; i++) {
        int peer = Math.floorMod(start + i - me, size);
        if (peer != me) {
          DirectBlocks.receive(
              s, peer, inPlace ? arrivals + i * longest : s.destination(peer) + first);
          DirectBlocks.send(s, peer, first);
        }
      }
      s.await();
      for (int i = 0; inPlace && i < rounds; i++) {
        int peer = Math.floorMod(start + i - me, size);
        long bytes = peer == me ? 0 : s.piece(s.call().destinationBytes(peer));
        s.copy(arrivals + i * longest, s.destination(peer) + first, bytes);
      }
    }
    s.copyOwn(first);
  }
}
