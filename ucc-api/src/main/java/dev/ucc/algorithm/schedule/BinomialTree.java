package dev.ucc.algorithm.schedule;

/**
 * A binomial tree that keeps rank order, for any root. The range of members is halved again and
 * again; the half without the range's leader gets its first member as a leader, and those two talk.
 * So the depth is log p, rounded up, and each subtree is a run of consecutive members.
 */
public final class BinomialTree {
  private BinomialTree() {}

  /** Copies the root's bytes to the same place on all members. */
  public static void broadcast(Schedule s, RankGroup group, int root, long place, long bytes) {
    spread(s, group, root, place, bytes, 0, 0);
  }

  /** Gives each member its slice of an array of so many units, which all hold room for. */
  public static void scatter(
      Schedule s, RankGroup group, int root, long array, long count, long unit) {
    spread(s, group, root, array, 0, count, unit);
  }

  private static void spread(
      Schedule s, RankGroup group, int root, long array, long commonBytes, long count, long unit) {
    int me = group.me();
    int leader = root;
    for (int low = 0, high = group.size(); high - low > 1; ) {
      int middle = (low + high) >>> 1;
      int other = leader < middle ? middle : low;
      long start = group.sliceStart(other, count) * unit;
      long end = group.sliceStart(leader < middle ? high : middle, count) * unit;
      if (me == leader) {
        s.send(group.rank(other), array + start, commonBytes + end - start);
      } else if (me == other) {
        s.receive(group.rank(leader), array + start, commonBytes + end - start);
        s.await();
      }
      leader = (me < middle) == (leader < middle) ? leader : other;
      low = me < middle ? low : middle;
      high = me < middle ? middle : high;
    }
  }

  /** Collects each member's slice in the root's array of so many units, which all hold room for. */
  public static void gather(
      Schedule s, RankGroup group, int root, long array, long count, long unit) {
    gather(s, group, 0, group.size(), root, array, count, unit);
    s.await();
  }

  private static void gather(
      Schedule s,
      RankGroup group,
      int low,
      int high,
      int leader,
      long array,
      long count,
      long unit) {
    if (high - low == 1) {
      return;
    }
    int me = group.me();
    int middle = (low + high) >>> 1;
    int other = leader < middle ? middle : low;
    int ownLeader = (me < middle) == (leader < middle) ? leader : other;
    if (me < middle) {
      gather(s, group, low, middle, ownLeader, array, count, unit);
    } else {
      gather(s, group, middle, high, ownLeader, array, count, unit);
    }
    long start = group.sliceStart(other, count) * unit;
    long end = group.sliceStart(leader < middle ? high : middle, count) * unit;
    if (me == leader) {
      s.receive(group.rank(other), array + start, end - start);
    } else if (me == other) {
      s.await();
      s.send(group.rank(leader), array + start, end - start);
    }
  }

  /**
   * Combines the members' accumulators in their order.
   *
   * @param work where this member may accumulate, which may be {@code own}
   * @return on the root, the result's place: {@code work}, or {@code own} if it is alone
   */
  public static long reduce(
      Schedule s, RankGroup group, int root, long own, long work, long count) {
    return reduce(s, group, 0, group.size(), root, own, work, s.accumulators(count), count);
  }

  private static long reduce(
      Schedule s,
      RankGroup group,
      int low,
      int high,
      int leader,
      long own,
      long work,
      long arrival,
      long count) {
    if (high - low == 1) {
      return own;
    }
    int me = group.me();
    int middle = (low + high) >>> 1;
    int other = leader < middle ? middle : low;
    int ownLeader = (me < middle) == (leader < middle) ? leader : other;
    long half =
        me < middle
            ? reduce(s, group, low, middle, ownLeader, own, work, arrival, count)
            : reduce(s, group, middle, high, ownLeader, own, work, arrival, count);
    long bytes = count * s.accumulatorBytes();
    if (me == other) {
      s.send(group.rank(leader), half, bytes);
      s.await();
    } else if (me == leader) {
      s.receive(group.rank(other), arrival, bytes);
      s.await();
      s.combine(me < other ? half : arrival, me < other ? arrival : half, work, count);
      return work;
    }
    return half;
  }
}
