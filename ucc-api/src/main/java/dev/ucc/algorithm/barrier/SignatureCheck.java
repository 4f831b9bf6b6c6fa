package dev.ucc.algorithm.barrier;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.spi.TlCall;

/**
 * Moves no data, but ends on a rank only once all are known to have made the same call. It runs
 * beside a device's collective, which carries no signature. Ranks first compare the lengths that
 * only the two of a block know, and then meet in a barrier, whose messages carry the signature.
 */
public final class SignatureCheck extends Algorithm {
  public SignatureCheck(CollectiveKind kind) {
    super("signatures", kind);
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    for (int distance = 1; distance < all.size(); distance++) {
      int from = all.around(-distance);
      int to = all.around(distance);
      if (hasPrivateLength(s.call(), from, all.me())) {
        s.receive(from, Schedule.SCRATCH, 0, s.call().destinationBytes(from));
      }
      if (hasPrivateLength(s.call(), all.me(), to)) {
        s.send(to, Schedule.SCRATCH, 0, s.call().sourceBytes(to));
      }
    }
    s.await();
    DisseminationBarrier.meet(s, all);
  }

  private boolean hasPrivateLength(TlCall call, int from, int to) {
    return kind().equals(CollectiveKind.ALLTOALLV)
        || (kind().equals(CollectiveKind.GATHERV) && to == call.root())
        || (kind().equals(CollectiveKind.SCATTERV) && from == call.root());
  }
}
