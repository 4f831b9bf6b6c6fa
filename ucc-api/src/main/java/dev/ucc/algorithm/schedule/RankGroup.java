package dev.ucc.algorithm.schedule;

/** The ranks that one stage of an algorithm runs among. Members are told by their index. */
public final class RankGroup {
  private final int[] ranks;
  private final int me;

  /** Takes the members' ranks in the team, and this rank's index among them. */
  RankGroup(int[] ranks, int me) {
    this.ranks = ranks;
    this.me = me;
  }

  public int size() {
    return ranks.length;
  }

  public int me() {
    return me;
  }

  /** Returns the index so many places after this rank's, round the ring; negative for before. */
  public int around(int distance) {
    return Math.floorMod(me + distance, ranks.length);
  }

  /**
   * Returns where a member's slice starts if so many units are shared out evenly. An index beyond
   * the last member's goes on round the ring, into a second copy of the units.
   */
  public long sliceStart(int index, long count) {
    return count * index / ranks.length;
  }

  public int rank(int index) {
    return ranks[index];
  }
}
