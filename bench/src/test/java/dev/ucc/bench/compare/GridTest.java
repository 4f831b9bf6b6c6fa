package dev.ucc.bench.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GridTest {
  @Test
  void everyGridHasDistinctCellsThatCanBeReadBack() {
    assertCells(31, Grid.COLLECTIVES.cells());
    assertCells(33, Grid.CALLS.cells());
    assertCells(8, Grid.COLD.cells());
    assertCells(26, Grid.between());
  }

  @Test
  void warmCellsShareOneJob() {
    List<Cell> cells = List.of(new Cell("halo", 64), new Cell("solver", 4096));
    assertEquals(List.of(List.of("halo:64", "solver:4096")), Grid.CALLS.jobs(cells, "shm", 2));
  }

  @Test
  void eachColdCellHasAJobThatMovesTwoGibibytesWithinLimits() {
    assertEquals(
        List.of(
            List.of("barrier:0:200000"),
            List.of("allreduce:16384:131072"),
            List.of("allreduce:67108864:200")),
        coldJobs("shm", 2));
  }

  @Test
  void tcpAndMoreRanksMakeATenthOfTheColdCallsButAtLeastAHundred() {
    List<List<String>> fewer =
        List.of(
            List.of("barrier:0:20000"),
            List.of("allreduce:16384:13107"),
            List.of("allreduce:67108864:100"));
    assertEquals(fewer, coldJobs("tcp", 2));
    assertEquals(fewer, coldJobs("shm", 3));
  }

  @Test
  void glooRunsOnlyTheCollectivesOverTcp() {
    assertTrue(Grid.COLLECTIVES.hasGloo("tcp"));
    assertFalse(Grid.COLLECTIVES.hasGloo("shm"));
    assertFalse(Grid.CALLS.hasGloo("tcp"));
    assertFalse(Grid.COLD.hasGloo("tcp"));
  }

  private static List<List<String>> coldJobs(String transport, int ranks) {
    List<Cell> cells =
        List.of(
            new Cell("barrier", 0), new Cell("allreduce", 1 << 14), new Cell("allreduce", 1 << 26));
    return Grid.COLD.jobs(cells, transport, ranks);
  }

  private static void assertCells(int count, List<Cell> cells) {
    assertEquals(count, Set.copyOf(cells).size());
    cells.forEach(cell -> assertEquals(cell, Cell.parse(cell.toString())));
  }
}
