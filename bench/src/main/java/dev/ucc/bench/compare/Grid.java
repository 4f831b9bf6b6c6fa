package dev.ucc.bench.compare;

import java.util.ArrayList;
import java.util.List;

/** A set of cells, and the way in which they are timed. */
enum Grid {
  /** A barrier and five blocking collectives, warmed up. */
  COLLECTIVES,
  /** Messages, posted calls and the other collectives, warmed up. */
  CALLS,
  /** The first calls of a fresh job for each cell. */
  COLD;

  /** What the timed calls of a cold job move in all, unless that makes them too few or too many. */
  private static final long COLD_BYTES = 1L << 31;

  List<Cell> cells() {
    List<Cell> cells = new ArrayList<>();
    switch (this) {
      case COLLECTIVES ->
          cells.addAll(collectives(64, 1 << 10, 1 << 14, 1 << 18, 1 << 22, 1 << 26));
      case CALLS -> {
        add(
            cells,
            List.of("pingpong", "halo", "posted", "alltoallv"),
            64,
            1 << 10,
            1 << 14,
            1 << 18,
            1 << 22);
        add(cells, List.of("reduce", "gather", "in_place"), 64, 1 << 14, 1 << 22);
        add(cells, List.of("stream"), 1 << 11, 1 << 17, 1 << 22);
        add(cells, List.of("solver"), 1 << 12);
      }
      case COLD -> {
        add(cells, List.of(Cell.BARRIER), 0);
        add(cells, List.of("allreduce"), 64, 1 << 14, 1 << 22);
        add(cells, List.of("broadcast", "alltoall"), 1 << 18);
        add(cells, List.of("pingpong"), 64);
        add(cells, List.of("solver"), 1 << 12);
      }
    }
    return cells;
  }

  /** Returns the collectives at sizes that are no powers of two, to show a cliff between those. */
  static List<Cell> between() {
    return collectives(200, 3000, 70_000, 1_000_000, 12_000_000);
  }

  boolean hasGloo(String transport) {
    return this == COLLECTIVES && transport.equals("tcp");
  }

  /** Returns a driver's arguments, for each job that a contender runs in one round. */
  List<List<String>> jobs(List<Cell> cells, String transport, int ranks) {
    if (this != COLD) {
      return List.of(cells.stream().map(Cell::toString).toList());
    }
    boolean slow = !transport.equals("shm") || ranks > 2;
    return cells.stream().map(cell -> List.of(cell + ":" + firstCalls(cell, slow))).toList();
  }

  private static long firstCalls(Cell cell, boolean slow) {
    long calls = Math.clamp(COLD_BYTES / Math.max(cell.bytes(), 1), 200, 200_000);
    return slow ? Math.max(100, calls / 10) : calls;
  }

  private static List<Cell> collectives(long... sizes) {
    List<Cell> cells = new ArrayList<>(List.of(new Cell(Cell.BARRIER, 0)));
    add(cells, Cell.COLLECTIVES, sizes);
    return cells;
  }

  private static void add(List<Cell> cells, List<String> calls, long... sizes) {
    for (String call : calls) {
      for (long bytes : sizes) {
        cells.add(new Cell(call, bytes));
      }
    }
  }
}
