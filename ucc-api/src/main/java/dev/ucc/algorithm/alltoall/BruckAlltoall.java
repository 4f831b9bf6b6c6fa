package dev.ucc.algorithm.alltoall;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.Schedule;

/**
 * Each rank lines up its blocks by how far they have to go. In round k, those whose distance has
 * bit k set move 2^k ranks on, in one message: log p steps of n / 2 bytes. It wins for small
 * blocks, and needs at most 2 log p links in place of p - 1.
 */
public final class BruckAlltoall extends Algorithm {
  public BruckAlltoall() {
    super("bruck", CollectiveKind.ALLTOALL);
  }

  @Override
  public void plan(Schedule s) {
    RankGroup all = s.team.all();
    int size = all.size();
    long first = s.paceBytes(size);
    long bytes = s.piece(s.call().sourceBytes(0));
    long array = s.scratch(bytes * size);
    long leaving = s.scratch(bytes * (size / 2));
    long arriving = s.scratch(bytes * (size / 2));
    for (int distance = 0; distance < size; distance++) {
      s.copy(s.source(all.around(distance)) + first, array + distance * bytes, bytes);
    }
    for (int bit = 1; bit < size; bit *= 2) {
      long packed = 0;
      for (int run = bit; run < size; run += 2 * bit) {
        long runBytes = Math.min(bit, size - run) * bytes;
        s.copy(array + run * bytes, leaving + packed, runBytes);
        packed += runBytes;
      }
      s.shift(all, bit, leaving, packed, arriving, packed);
      long from = arriving;
      for (int run = bit; run < size; run += 2 * bit) {
        s.copy(from, array + run * bytes, Math.min(bit, size - run) * bytes);
        from += bit * bytes;
      }
    }
    for (int distance = 0; distance < size; distance++) {
      s.copy(array + distance * bytes, s.destination(all.around(-distance)) + first, bytes);
    }
  }
}
