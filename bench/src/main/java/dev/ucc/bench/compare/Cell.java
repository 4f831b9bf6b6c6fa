package dev.ucc.bench.compare;

import java.util.List;
import java.util.stream.Stream;

/** A call at one size, written {@code allreduce:1024}. Bytes are the larger buffer's. */
record Cell(String call, long bytes) {
  static final String BARRIER = "barrier";
  static final List<String> COLLECTIVES =
      List.of("allreduce", "broadcast", "allgather", "alltoall", "reduce_scatter");

  /** Every call that the drivers know and that moves data. */
  static final List<String> CALLS =
      Stream.concat(
              COLLECTIVES.stream(),
              Stream.of(
                  "pingpong",
                  "halo",
                  "posted",
                  "alltoallv",
                  "reduce",
                  "gather",
                  "in_place",
                  "stream",
                  "solver"))
          .toList();

  /** The drivers count floats in an int. */
  private static final long MOST_BYTES = 1L << 32;

  static Cell parse(String text) {
    String[] parts = text.split(":", -1);
    if (parts.length != 2
        || !(parts[0].equals(BARRIER) || CALLS.contains(parts[0]))
        || !parts[1].matches("[0-9]{1,10}")
        || Long.parseLong(parts[1]) > MOST_BYTES) {
      throw new CompareException(
          "'%s' is not barrier:0 or CALL:BYTES, with one of %s and up to %s bytes"
              .formatted(text, CALLS, MOST_BYTES));
    }
    return new Cell(parts[0], Long.parseLong(parts[1]));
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

  /** Returns a call's name as prose has it. */
  static String title(String call) {
    return switch (call) {
      case "alltoall" -> "all-to-all";
      case "pingpong" -> "ping-pong";
      case "posted" -> "posted allreduce";
      case "in_place" -> "in-place allreduce";
      case "solver" -> "solver iteration";
      default -> call.replace('_', '-');
    };
  }

  boolean isBarrier() {
    return call.equals(BARRIER);
  }

  String inWords() {
    return isBarrier() ? BARRIER : title(call) + " of " + size(bytes);
  }

  @Override
  public String toString() {
    return call + ":" + bytes;
  }
}
