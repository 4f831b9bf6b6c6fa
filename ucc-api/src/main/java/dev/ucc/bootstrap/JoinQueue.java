package dev.ucc.bootstrap;

import dev.ucc.bootstrap.Message.Absent;
import dev.ucc.bootstrap.Message.Join;
import dev.ucc.bootstrap.Message.Refused;
import dev.ucc.net.FrameChannel;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The ranks that wait at a store which serves one context, until all have come. Nothing has been
 * promised to them yet, so one that leaves, or is restarted, may come again. Use on the store's
 * thread.
 */
final class JoinQueue {
  private final int size;
  private final Map<FrameChannel, Join> waiting = new LinkedHashMap<>();
  private final BitSet present = new BitSet();
  private final BitSet everCame = new BitSet();
  private boolean over;

  JoinQueue(int size) {
    this.size = size;
  }

  /** Takes a rank of this job. One that comes after the end is early for the next context. */
  void add(FrameChannel from, Join join) {
    if (over || waiting.containsKey(from)) {
      throw new IllegalArgumentException("this store takes no more ranks");
    } else if (present.get(join.rank())) {
      from.sendFrame(
          MessageCodec.encode(new Refused("another process is rank " + join.rank() + " already")));
    } else {
      waiting.put(from, join);
      present.set(join.rank());
      everCame.set(join.rank());
    }
  }

  /** Forgets a connection. If it is the holder's, the wait ends for all. */
  void remove(FrameChannel channel) {
    Join join = waiting.get(channel);
    if (join != null && join.rank() == 0) {
      byte[] verdict = MessageCodec.encode(new Absent(absent(), true));
      waiting.keySet().forEach(each -> each.sendFrame(verdict));
      over = true;
    }
    if (join != null) {
      waiting.remove(channel);
      present.clear(join.rank());
    }
  }

  /** One that came and left is blamed only once all have come: it may have tired of waiting. */
  List<Integer> absent() {
    BitSet known = everCame.cardinality() == size ? present : everCame;
    return IntStream.range(0, size).filter(rank -> !known.get(rank)).boxed().toList();
  }

  /** Returns all ranks once they are there, and else none. */
  Map<FrameChannel, Join> takeIfComplete() {
    if (over || waiting.size() < size) {
      return Map.of();
    }
    over = true;
    Map<FrameChannel, Join> all = new LinkedHashMap<>(waiting);
    waiting.clear();
    return all;
  }
}
