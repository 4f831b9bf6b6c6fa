package dev.ucc.bench.compare;

import java.util.ArrayList;
import java.util.List;

/** A collective at one size, written {@code allreduce:1024}. Bytes are the larger buffer's. */
record Cell(String collective, long bytes) {
  static final String BARRIER = "barrier";
  static final List<String> COLLECTIVES =
      List.of("allreduce", "broadcast", "allgather", "alltoall", "reduce_scatter");
  static final List<Long> SIZES = List.of(64L, 1L << 10, 1L << 14, 1L << 18, 1L << 22, 1L << 26);

  /** Sizes that are no powers of two, to show a cliff that the grid would miss. */
  static final List<Long> SIZES_BETWEEN = List.of(200L, 3000L, 70_000L, 1_000_000L, 12_000_000L);

  /** The drivers count floats in an int. */
  private static final long MOST_BYTES = 1L << 32;

  static Cell parse(String text) {
    String[] parts = text.split(":", -1);
    if (parts.length != 2
        || !(parts[0].equals(BARRIER) || COLLECTIVES.contains(parts[0]))
        || !parts[1].matches("[0-9]{1,10}")
        || Long.parseLong(parts[1]) > MOST_BYTES) {
      throw new Failure(
          "'%s' is not barrier:0 or COLLECTIVE:BYTES, with one of %s and up to %s bytes"
              .formatted(text, COLLECTIVES, MOST_BYTES));
    }
    return new Cell(parts[0], Long.parseLong(parts[1]));
  }

  static List<Cell> grid(List<Long> sizes) {
    List<Cell> cells = new ArrayList<>(List.of(new Cell(BARRIER, 0)));
    for (String collective : COLLECTIVES) {
      sizes.forEach(bytes -> cells.add(new Cell(collective, bytes)));
    }
    return cells;
  }

  /** Returns a size exactly, in the largest unit that divides it. */
  static String size(long bytes) {
    String[] names = {"GiB", "MiB", "MB", "KiB", "kB"};
    long[] units = {1 << 30, 1 << 20, 1_000_000, 1 << 10, 1000};
    for (int i = 0; i < units.length; i++) {
      if (bytes > 0 && bytes % units[i] == 0) {
        return (bytes / units[i]) + " " + names[i];
      }
    }
    return bytes + " B";
  }

  /** Returns a collective's name as prose has it. */
  static String title(String collective) {
    return collective.equals("alltoall") ? "all-to-all" : collective.replace('_', '-');
  }

  boolean isBarrier() {
    return collective.equals(BARRIER);
  }

  String inWords() {
    return isBarrier() ? BARRIER : title(collective) + " of " + size(bytes);
  }

  @Override
  public String toString() {
    return collective + ":" + bytes;
  }
}
