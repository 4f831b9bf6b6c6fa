package mpi;

import static dev.ucc.mpi.core.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class GroupTest {
  private final Group first = Group.of(new int[] {4, 2, 0, 7});
  private final Group second = Group.of(new int[] {0, 5, 4});

  @Test
  void resultsKeepTheFirstGroupsOrder() throws MPIException {
    assertArrayEquals(new int[] {4, 2, 0, 7, 5}, Group.members(Group.union(first, second)));
    assertArrayEquals(new int[] {4, 0}, Group.members(Group.intersection(first, second)));
    assertArrayEquals(new int[] {2, 7}, Group.members(Group.difference(first, second)));
    assertArrayEquals(new int[] {7, 2}, Group.members(first.rangeIncl(new int[][] {{3, 0, -2}})));
    assertArrayEquals(new int[] {2, 7}, Group.members(first.rangeExcl(new int[][] {{0, 3, 2}})));
    assertArrayEquals(
        new int[] {2, MPI.UNDEFINED, MPI.PROC_NULL},
        Group.translateRanks(first, new int[] {0, 1, MPI.PROC_NULL}, second));
    assertEquals(MPI.SIMILAR, Group.compare(second, second.incl(new int[] {2, 1, 0})));
    assertEquals(MPI.IDENT, Group.compare(MPI.GROUP_EMPTY, second.excl(new int[] {2, 1, 0})));
    assertEquals(MPI.UNEQUAL, Group.compare(first, second));
  }

  @Test
  void misuseIsRefused() throws MPIException {
    assertRefused(MPI.ERR_RANK, () -> first.incl(new int[] {4}));
    assertRefused(MPI.ERR_RANK, () -> first.excl(new int[] {1, 1}));
    assertRefused(MPI.ERR_ARG, () -> first.rangeIncl(new int[][] {{0, 3, -1}}));
    first.free();
    assertRefused(MPI.ERR_GROUP, first::getSize);
  }
}
