package mpi;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's processes. No method communicates. */
public final class Group implements Freeable {
  private final int[] members;
  private volatile boolean freed;

  private Group(int[] members) {
    this.members = members;
  }

  static Group of(int[] worldRanks) {
    return new Group(worldRanks.clone());
  }

  /** Returns the members' ranks in {@link MPI#COMM_WORLD}. */
  int[] worldRanks() throws MPIException {
    if (freed) {
      throw gone();
    }
    return members.clone();
  }

  /** Returns the number of members. */
  public int getSize() throws MPIException {
    return members(this).length;
  }

  /** Returns this process's rank in the group, or {@link MPI#UNDEFINED}. */
  public int getRank() throws MPIException {
    return indexOf(members(this), MPI.COMM_WORLD.getRank());
  }

  /** Releases this group. {@link MPI#GROUP_EMPTY} stays usable. */
  @Override
  public void free() throws MPIException {
    members(this);
    freed = !equals(MPI.GROUP_EMPTY);
  }

  /** Returns whether this group was freed. */
  public boolean isNull() {
    return freed;
  }

  /** Returns the ranks that members of one group have in another, or {@link MPI#UNDEFINED}. */
  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
    int[] from = members(group1);
    int[] to = members(group2);
    int[] ranks = given(ranks1).clone();
    for (int i = 0; i < ranks.length; i++) {
      if (ranks[i] != MPI.PROC_NULL) {
        ranks[i] = indexOf(to, from[group1.checked(ranks[i])]);
      }
    }
    return ranks;
  }

  /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} for another order, or {@link MPI#UNEQUAL}. */
  public static int compare(Group group1, Group group2) throws MPIException {
    if (Arrays.equals(members(group1), members(group2))) {
      return MPI.IDENT;
    }
    return setOf(group1).equals(setOf(group2)) ? MPI.SIMILAR : MPI.UNEQUAL;
  }

  /** Returns the first group's members, followed by the second's others. */
  public static Group union(Group group1, Group group2) throws MPIException {
    IntStream both = IntStream.concat(IntStream.of(members(group1)), IntStream.of(members(group2)));
    return new Group(both.distinct().toArray());
  }

  /** Returns the first group's members that are in the second. */
  public static Group intersection(Group group1, Group group2) throws MPIException {
    return new Group(IntStream.of(members(group1)).filter(setOf(group2)::get).toArray());
  }

  /** Returns the first group's members that are not in the second. */
  public static Group difference(Group group1, Group group2) throws MPIException {
    BitSet dropped = setOf(group2);
    return new Group(IntStream.of(members(group1)).filter(rank -> !dropped.get(rank)).toArray());
  }

  /** Returns the members with these ranks, in this order. */
  public Group incl(int[] ranks) throws MPIException {
    int[] all = members(this);
    BitSet seen = new BitSet();
    for (int rank : given(ranks)) {
      if (seen.get(checked(rank))) {
        throw MpiJob.raise(new MPIException(MPI.ERR_RANK, "rank " + rank + " is named twice"));
      }
      seen.set(rank);
    }
    return new Group(IntStream.of(ranks).map(rank -> all[rank]).toArray());
  }

  /** Returns the members but those with these ranks. */
  public Group excl(int[] ranks) throws MPIException {
    return difference(this, incl(ranks));
  }

  /** As {@link #incl}, for ranges that each give a first rank, a last rank and a stride. */
  public Group rangeIncl(int[][] ranges) throws MPIException {
    members(this);
    if (ranges == null) {
      throw MpiJob.raise(new MPIException(MPI.ERR_ARG, "the array of ranges is null"));
    }
    IntStream.Builder ranks = IntStream.builder();
    for (int[] range : ranges) {
      if (given(range).length != 3 || range[2] == 0) {
        throw badRange(range, "it needs a first rank, a last rank and a stride that is not 0");
      }
      long distance = (long) checked(range[1]) - checked(range[0]);
      if (distance * range[2] < 0) {
        throw badRange(range, "its stride leads away from its last rank");
      }
      for (int step = 0; step <= distance / range[2]; step++) {
        ranks.add(range[0] + step * range[2]);
      }
    }
    return incl(ranks.build().toArray());
  }

  /** As {@link #excl}, for ranges as in {@link #rangeIncl}. */
  public Group rangeExcl(int[][] ranges) throws MPIException {
    return difference(this, rangeIncl(ranges));
  }

  private static MPIException badRange(int[] range, String reason) {
    String message = "the range " + Arrays.toString(range) + " is wrong: " + reason;
    return MpiJob.raise(new MPIException(MPI.ERR_ARG, message));
  }

  private int checked(int rank) throws MPIException {
    if (rank < 0 || rank >= members.length) {
      String message = "rank " + rank + " is outside this group of " + members.length;
      throw MpiJob.raise(new MPIException(MPI.ERR_RANK, message));
    }
    return rank;
  }

  private static int[] given(int @Nullable [] ranks) throws MPIException {
    if (ranks == null) {
      throw MpiJob.raise(new MPIException(MPI.ERR_ARG, "the array of ranks is null"));
    }
    return ranks;
  }

  private static int[] members(@Nullable Group group) throws MPIException {
    if (group == null || group.freed) {
      throw MpiJob.raise(gone());
    }
    return group.members;
  }

  private static MPIException gone() {
    return new MPIException(MPI.ERR_GROUP, "the group is null, or was freed");
  }

  private static BitSet setOf(Group group) throws MPIException {
    BitSet set = new BitSet();
    IntStream.of(members(group)).forEach(set::set);
    return set;
  }

  private static int indexOf(int[] members, int worldRank) {
    for (int rank = 0; rank < members.length; rank++) {
      if (members[rank] == worldRank) {
        return rank;
      }
    }
    return MPI.UNDEFINED;
  }
}
