package dev.ucc.tests.launch;

import dev.ucc.CollectiveKind;
import dev.ucc.ReduceOp;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One call's inputs and results on every rank, worked out in sequence without the library. */
record ExpectedCall(CollectiveKind kind, int ranks, int count, ReduceOp op, int root) {
  /** What a destination holds where the call must not write. */
  static final long UNTOUCHED = -77;

  private String family() {
    String name = kind.name();
    return name.endsWith("v") ? name.substring(0, name.length() - 1) : name;
  }

  /** Returns the counts of a rank's blocks. Variable ones are uneven, and some are 0. */
  long[] counts(int sender) {
    return IntStream.range(0, ranks).mapToLong(block -> count(sender, block)).toArray();
  }

  private long count(int sender, int block) {
    return kind.name().endsWith("v") ? (block + 2L * sender + 1) % 3 * count : count;
  }

  /** Returns what each rank sends to one in an all-to-all. */
  long[] countsTo(int receiver) {
    return IntStream.range(0, ranks).mapToLong(sender -> count(sender, receiver)).toArray();
  }

  long[] source(int rank) {
    long length =
        switch (family()) {
          case "alltoall" -> LongStream.of(counts(rank)).sum();
          case "scatter", "reduce_scatter" -> LongStream.of(counts(0)).sum();
          default -> count(0, rank);
        };
    long[] values = new long[(int) length];
    for (int i = 0; i < length; i++) {
      values[i] = (i * 31L + 7) * (rank * 1_000_003L + 12_345) % 2_000_003 - 1_000_000;
    }
    return values;
  }

  long[] destination(int rank) {
    long[] untouched = LongStream.range(0, count).map(_ -> UNTOUCHED).toArray();
    return switch (family()) {
      case "barrier", "fan_in", "fan_out" -> untouched;
      case "broadcast" -> source(root);
      case "allreduce" -> reduced(ranks);
      case "reduce" -> rank == root ? reduced(ranks) : untouched;
      case "scan" -> reduced(rank + 1);
      case "exclusive_scan" -> rank > 0 ? reduced(rank) : untouched;
      case "reduce_scatter" -> block(reduced(ranks), counts(0), rank);
      case "allgather" -> joined(this::source);
      case "gather" -> rank == root ? joined(this::source) : untouched;
      case "scatter" -> block(source(root), counts(0), rank);
      case "alltoall" -> joined(sender -> block(source(sender), counts(sender), rank));
      default -> throw new AssertionError(kind);
    };
  }

  private long[] reduced(int lowestRanks) {
    long[] result = source(0);
    for (int rank = 1; rank < lowestRanks; rank++) {
      long[] next = source(rank);
      Arrays.setAll(
          result,
          switch (op.name()) {
            case "sum", "avg" -> i -> result[i] + next[i];
            case "prod" -> i -> result[i] * next[i];
            case "min" -> i -> Math.min(result[i], next[i]);
            case "max" -> i -> Math.max(result[i], next[i]);
            default -> throw new AssertionError(op);
          });
    }
    if (op.equals(ReduceOp.AVG)) {
      Arrays.setAll(result, i -> result[i] / lowestRanks);
    }
    return result;
  }

  private long[] joined(IntFunction<long[]> part) {
    return IntStream.range(0, ranks).mapToObj(part).flatMapToLong(LongStream::of).toArray();
  }

  private static long[] block(long[] all, long[] counts, int index) {
    int start = (int) LongStream.of(counts).limit(index).sum();
    return Arrays.copyOfRange(all, start, start + (int) counts[index]);
  }
}
