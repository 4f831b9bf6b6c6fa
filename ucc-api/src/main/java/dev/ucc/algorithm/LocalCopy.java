package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.Schedule;

/** Any collective on a team of one: the source becomes the destination. */
final class LocalCopy extends Algorithm {
  LocalCopy(CollectiveKind kind) {
    super("copy", kind);
  }

  @Override
  public void plan(Schedule s) {
    if (kind().equals(CollectiveKind.BROADCAST) || kind().equals(CollectiveKind.EXCLUSIVE_SCAN)) {
      return;
    }
    if (!reduces()) {
      s.copyOwn(s.paceBytes(1));
      return;
    }
    long offset = s.paceElements(1) * s.elementBytes();
    long count = s.elements(0);
    s.finish(s.widen(s.source(0) + offset, count), s.destination(0) + offset, count, 1);
  }

  private boolean reduces() {
    return kind().equals(CollectiveKind.ALLREDUCE)
        || kind().equals(CollectiveKind.REDUCE)
        || kind().equals(CollectiveKind.SCAN)
        || kind().equals(CollectiveKind.REDUCE_SCATTER)
        || kind().equals(CollectiveKind.REDUCE_SCATTERV);
  }
}
