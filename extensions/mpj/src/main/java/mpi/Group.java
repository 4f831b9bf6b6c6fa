package mpi;

import dev.ucc.mpi.core.Errors;
import dev.ucc.mpi.core.Groups;
import dev.ucc.mpi.core.MpiError;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's processes. No method communicates. */
public class Group {
  private final int[] members;

  Group(int[] members) {
    this.members = members;
  }

  static int[] members(@Nullable Group group) {
    return Errors.given(MpiError.ERR_GROUP, "group", group).members;
  }

  private static Group make(Supplier<int[]> recipe) {
    return new Group(MPIException.from(recipe));
  }

  /** Returns the number of members. */
  public int Size() {
    return members.length;
  }

  /** Returns this process's rank in the group, or {@link MPI#UNDEFINED}. */
  public int Rank() {
    return Values.fromCore(Groups.rankOf(members, MPI.COMM_WORLD.Rank()));
  }

  /** Returns the ranks that members of one group have in another, or {@link MPI#UNDEFINED}. */
  public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) {
    int[] ranks =
        MPIException.from(() -> Groups.translate(members(group1), ranks1, members(group2)));
    return IntStream.of(ranks).map(Values::fromCore).toArray();
  }

  /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} for another order, or {@link MPI#UNEQUAL}. */
  public static int Compare(Group group1, Group group2) {
    return switch (MPIException.from(() -> Groups.compare(members(group1), members(group2)))) {
      case SAME_ORDER -> MPI.IDENT;
      case SAME_MEMBERS -> MPI.SIMILAR;
      case DIFFERENT -> MPI.UNEQUAL;
    };
  }

  /** Returns the first group's members, followed by the second's others. */
  public static Group Union(Group group1, Group group2) {
    return make(() -> Groups.union(members(group1), members(group2)));
  }

  /** Returns the first group's members that are in the second. */
  public static Group Intersection(Group group1, Group group2) {
    return make(() -> Groups.intersection(members(group1), members(group2)));
  }

  /** Returns the first group's members that are not in the second. */
  public static Group Difference(Group group1, Group group2) {
    return make(() -> Groups.difference(members(group1), members(group2)));
  }

  /** Returns the members with these ranks, in this order. */
  public Group Incl(int[] ranks) {
    return make(() -> Groups.include(members, ranks));
  }

  /** Returns the members but those with these ranks. */
  public Group Excl(int[] ranks) {
    return Difference(this, Incl(ranks));
  }

  /** As {@link #Incl}, for ranges that each give a first rank, a last rank and a stride. */
  public Group Range_incl(int[][] ranges) {
    return make(() -> Groups.includeRanges(members, ranges));
  }

  /** As {@link #Excl}, for ranges as in {@link #Range_incl}. */
  public Group Range_excl(int[][] ranges) {
    return Difference(this, Range_incl(ranges));
  }

  /** Does nothing: the garbage collector frees it. */
  public void free() {}
}
