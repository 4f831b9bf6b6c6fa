package mpi;

import dev.ucc.mpi.core.Groups;
import dev.ucc.mpi.core.MpiError;
import java.util.function.Supplier;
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

  /** Returns a group's members as ranks of {@link MPI#COMM_WORLD}, unless it is null or freed. */
  static int[] members(@Nullable Group group) {
    if (group == null || group.freed) {
      throw new MpiError(MPI.ERR_GROUP, "the group is null, or was freed");
    }
    return group.members;
  }

  private static Group make(Supplier<int[]> recipe) throws MPIException {
    return new Group(Raise.from(recipe));
  }

  /** Returns the number of members. */
  public int getSize() throws MPIException {
    return Raise.from(() -> members(this)).length;
  }

  /** Returns this process's rank in the group, or {@link MPI#UNDEFINED}. */
  public int getRank() throws MPIException {
    return Groups.rankOf(Raise.from(() -> members(this)), MPI.COMM_WORLD.getRank());
  }

  /** Releases this group. {@link MPI#GROUP_EMPTY} stays usable. */
  @Override
  public void free() throws MPIException {
    Raise.from(() -> members(this));
    freed = !equals(MPI.GROUP_EMPTY);
  }

  /** Returns whether this group was freed. */
  public boolean isNull() {
    return freed;
  }

  /** Returns the ranks that members of one group have in another, or {@link MPI#UNDEFINED}. */
  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
    return Raise.from(() -> Groups.translate(members(group1), ranks1, members(group2)));
  }

  /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} for another order, or {@link MPI#UNEQUAL}. */
  public static int compare(Group group1, Group group2) throws MPIException {
    return switch (Raise.from(() -> Groups.compare(members(group1), members(group2)))) {
      case SAME_ORDER -> MPI.IDENT;
      case SAME_MEMBERS -> MPI.SIMILAR;
      case DIFFERENT -> MPI.UNEQUAL;
    };
  }

  /** Returns the first group's members, followed by the second's others. */
  public static Group union(Group group1, Group group2) throws MPIException {
    return make(() -> Groups.union(members(group1), members(group2)));
  }

  /** Returns the first group's members that are in the second. */
  public static Group intersection(Group group1, Group group2) throws MPIException {
    return make(() -> Groups.intersection(members(group1), members(group2)));
  }

  /** Returns the first group's members that are not in the second. */
  public static Group difference(Group group1, Group group2) throws MPIException {
    return make(() -> Groups.difference(members(group1), members(group2)));
  }

  /** Returns the members with these ranks, in this order. */
  public Group incl(int[] ranks) throws MPIException {
    return make(() -> Groups.include(members(this), ranks));
  }

  /** Returns the members but those with these ranks. */
  public Group excl(int[] ranks) throws MPIException {
    return difference(this, incl(ranks));
  }

  /** As {@link #incl}, for ranges that each give a first rank, a last rank and a stride. */
  public Group rangeIncl(int[][] ranges) throws MPIException {
    return make(() -> Groups.includeRanges(members(this), ranges));
  }

  /** As {@link #excl}, for ranges as in {@link #rangeIncl}. */
  public Group rangeExcl(int[][] ranges) throws MPIException {
    return difference(this, rangeIncl(ranges));
  }
}
