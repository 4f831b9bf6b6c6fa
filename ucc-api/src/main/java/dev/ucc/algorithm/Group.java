package dev.ucc.algorithm;

/** The ranks that one stage of an algorithm runs among. Members are told by their index. */
final class Group {
  private final int[] ranks;
  private final int me;

  /** Takes the members' ranks in the team, and this rank's index among them. */
  Group(int[] ranks, int me) {
    this.ranks = ranks;
    this.me = me;
  }

  int size() {
    return ranks.length;
  }

  int me() {
    return me;
  }

  /** Returns the index so many places after this rank's, round the ring; negative for before. */
  int around(int distance) {
    return Math.floorMod(me + distance, ranks.length);
  }

  int rank(int index) {
    return ranks[index];
  }
}
