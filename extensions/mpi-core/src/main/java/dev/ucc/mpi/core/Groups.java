package dev.ucc.mpi.core;

import dev.ucc.Team;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** The operations on groups, whose members are ranks of the world. No array is ever changed. */
public final class Groups {
  /** How two groups compare. */
  public enum Likeness {
    SAME_ORDER,
    SAME_MEMBERS,
    DIFFERENT
  }

  private Groups() {}

  /** Returns a process's rank in a group, or {@link Completion#UNDEFINED}. */
  public static int rankOf(int[] members, int worldRank) {
    for (int rank = 0; rank < members.length; rank++) {
      if (members[rank] == worldRank) {
        return rank;
      }
    }
    return Completion.UNDEFINED;
  }

  /** Returns the ranks that members of one group have in another. {@link Team#NO_RANK} stays. */
  public static int[] translate(int[] from, int[] ranks, int[] to) {
    return IntStream.of(given(ranks))
        .map(rank -> rank == Team.NO_RANK ? rank : rankOf(to, from[checked(from, rank)]))
        .toArray();
  }

  public static Likeness compare(int[] one, int[] other) {
    if (Arrays.equals(one, other)) {
      return Likeness.SAME_ORDER;
    }
    return setOf(one).equals(setOf(other)) ? Likeness.SAME_MEMBERS : Likeness.DIFFERENT;
  }

  public static int[] union(int[] one, int[] other) {
    return IntStream.concat(IntStream.of(one), IntStream.of(other)).distinct().toArray();
  }

  public static int[] intersection(int[] one, int[] other) {
    return IntStream.of(one).filter(setOf(other)::get).toArray();
  }

  public static int[] difference(int[] one, int[] other) {
    BitSet dropped = setOf(other);
    return IntStream.of(one).filter(rank -> !dropped.get(rank)).toArray();
  }

  /** Returns the members with these ranks, in this order. */
  public static int[] include(int[] members, int[] ranks) {
    BitSet seen = new BitSet();
    for (int rank : given(ranks)) {
      if (seen.get(checked(members, rank))) {
        throw new MpiError(MpiError.ERR_RANK, "rank " + rank + " is named twice");
      }
      seen.set(rank);
    }
    return IntStream.of(ranks).map(rank -> members[rank]).toArray();
  }

  /** As {@link #include}, for ranges that each give a first rank, a last rank and a stride. */
  public static int[] includeRanges(int[] members, int[][] ranges) {
    IntStream.Builder ranks = IntStream.builder();
    for (int[] range : Errors.given(MpiError.ERR_ARG, "array of ranges", ranges)) {
      if (given(range).length != 3 || range[2] == 0) {
        throw badRange(range, "it needs a first rank, a last rank and a stride that is not 0");
      }
      long distance = (long) checked(members, range[1]) - checked(members, range[0]);
      if (distance * range[2] < 0) {
        throw badRange(range, "its stride leads away from its last rank");
      }
      for (int step = 0; step <= distance / range[2]; step++) {
        ranks.add(range[0] + step * range[2]);
      }
    }
    return include(members, ranks.build().toArray());
  }

  private static MpiError badRange(int[] range, String reason) {
    return new MpiError(
        MpiError.ERR_ARG, "the range " + Arrays.toString(range) + " is wrong: " + reason);
  }

  private static int checked(int[] members, int rank) {
    if (rank < 0 || rank >= members.length) {
      throw new MpiError(
          MpiError.ERR_RANK, "rank " + rank + " is outside this group of " + members.length);
    }
    return rank;
  }

  private static int[] given(int[] ranks) {
    return Errors.given(MpiError.ERR_ARG, "array of ranks", ranks);
  }

  private static BitSet setOf(int[] members) {
    BitSet set = new BitSet();
    IntStream.of(members).forEach(set::set);
    return set;
  }
}
