package dev.ucc.algorithm.schedule;

/**
 * The two halves of Bruck's pattern, on an array that is cut into a slice for each of p members.
 * Each takes log p rounds, rounded up, and sends (p - 1) / p of the array, for any p. A member
 * talks to those a power of two away round the ring, as in a barrier. A run of slices that passes
 * the array's end takes two messages.
 */
public final class RecursiveHalving {
  /** Stands for no member. */
  public static final int NOBODY = -1;

  private RecursiveHalving() {}

  /**
   * Leaves in each member's slice of {@code work} the sum of that slice. In each round a member
   * hands on the far half of the slices that it still holds, so rank order is not kept.
   *
   * @param group two or more members
   * @param work room for all the accumulators, which may be {@code own}
   */
  public static void reduceScatter(Schedule s, RankGroup group, long own, long work, long count) {
    int wide = s.accumulatorBytes();
    long arrival = s.accumulators(count / 2 + 1);
    long start = group.sliceStart(group.me(), count);
    long sums = own;
    for (int held = Integer.highestOneBit(group.size() - 1); held > 0; held /= 2) {
      int slices = Math.min(held, group.size() - held);
      long end = group.sliceStart(group.me() + slices, count);
      long head = Math.min(end, count) - start;
      int from = group.rank(group.around(-held));
      s.receive(from, arrival, head * wide);
      if (end > count) {
        s.receive(from, arrival + head * wide, (end - count) * wide);
      }
      send(s, group, group.around(held), group.around(held), slices, sums, count, wide);
      // The first round may bring nothing for some of the slices that stay.
      long kept = group.sliceStart(group.me() + held, count);
      s.copy(sums + end * wide, work + end * wide, (Math.min(kept, count) - end) * wide);
      long wrapped = Math.max(end - count, 0);
      s.copy(sums + wrapped * wide, work + wrapped * wide, (kept - count - wrapped) * wide);
      s.await();
      s.combine(arrival, sums + start * wide, work + start * wide, head);
      if (end > count) {
        s.combine(arrival + head * wide, sums, work, wrapped);
      }
      sums = work;
    }
  }

  /**
   * Gives all members each other's slices.
   *
   * @param holder a member that has the whole array and must not write it, or {@link #NOBODY}
   */
  public static void allgather(
      Schedule s, RankGroup group, long array, long count, int unit, int holder) {
    for (int held = 1; held < group.size(); held *= 2) {
      int slices = Math.min(held, group.size() - held);
      int from = group.around(held);
      if (group.me() != holder) {
        long start = group.sliceStart(from, count);
        long end = group.sliceStart(from + slices, count);
        receiveRun(s, group.rank(from), array, start * unit, end * unit, count * unit);
      }
      if (group.around(-held) != holder) {
        send(s, group, group.around(-held), group.me(), slices, array, count, unit);
      }
      s.await();
    }
  }

  private static void send(
      Schedule s,
      RankGroup group,
      int to,
      int first,
      int slices,
      long array,
      long count,
      int unit) {
    long start = group.sliceStart(first, count);
    long end = group.sliceStart(first + slices, count);
    sendRun(s, group.rank(to), array, start * unit, end * unit, count * unit);
  }

  /** Sends an array's bytes from a start to an end, which may lie past its last byte and wrap. */
  public static void sendRun(
      Schedule s, int peer, long array, long start, long end, long arrayBytes) {
    s.send(peer, array + start, Math.min(end, arrayBytes) - start);
    if (end > arrayBytes) {
      s.send(peer, array, end - arrayBytes);
    }
  }

  public static void receiveRun(
      Schedule s, int peer, long array, long start, long end, long arrayBytes) {
    s.receive(peer, array + start, Math.min(end, arrayBytes) - start);
    if (end > arrayBytes) {
      s.receive(peer, array, end - arrayBytes);
    }
  }
}
