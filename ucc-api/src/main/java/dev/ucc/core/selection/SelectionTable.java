package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.config.Range;
import dev.ucc.spi.CallShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lays out a selector's answers by size, for float32 elements and the sum.
 *
 * <p>An algorithm does not publish the sizes that it suits. So the table asks at each power of two
 * and each tuned boundary, and bisects wherever two neighbouring answers differ.
 */
public final class SelectionTable {
  /**
   * The choice for a range of sizes. Sizes that nothing serves have no row.
   *
   * @param score {@link Integer#MAX_VALUE} for {@code inf}
   */
  public record Row(
      CollectiveKind kind, MemoryType memoryType, Range bytes, Choice choice, int score) {}

  /** A choice with the score by which it won. */
  private record Winner(Choice choice, int score) {}

  private record Probe(
      CollectiveKind kind, MemoryType memoryType, long bytes, int teamSize, int hosts)
      implements CallShape {
    @Override
    public DataType type() {
      return WITHOUT_DATA.contains(kind) ? DataType.INT8 : DataType.FLOAT32;
    }

    @Override
    public @Nullable ReduceOp op() {
      return REDUCTIONS.contains(kind) ? ReduceOp.SUM : null;
    }
  }

  private static final int LARGEST_PROBE_LOG2 = 40;

  private static final Set<CollectiveKind> WITHOUT_DATA =
      Set.of(CollectiveKind.BARRIER, CollectiveKind.FAN_IN, CollectiveKind.FAN_OUT);

  private static final Set<CollectiveKind> WITHOUT_AGREED_SIZE =
      Set.of(CollectiveKind.ALLTOALLV, CollectiveKind.GATHERV, CollectiveKind.SCATTERV);

  private static final Set<CollectiveKind> REDUCTIONS =
      Set.of(
          CollectiveKind.ALLREDUCE,
          CollectiveKind.REDUCE,
          CollectiveKind.REDUCE_SCATTER,
          CollectiveKind.REDUCE_SCATTERV,
          CollectiveKind.SCAN,
          CollectiveKind.EXCLUSIVE_SCAN);

  private final Function<CallShape, @Nullable Option> selector;
  private final Set<Long> probedBytes = new TreeSet<>();
  private final int teamSize;
  private final int hosts;

  SelectionTable(
      Function<CallShape, @Nullable Option> selector,
      List<Range> tunedCells,
      int teamSize,
      int hosts) {
    this.selector = selector;
    this.teamSize = teamSize;
    this.hosts = hosts;
    for (int log2 = 0; log2 <= LARGEST_PROBE_LOG2; log2++) {
      probedBytes.add(1L << log2);
    }
    for (Range cell : tunedCells) {
      probedBytes.add(cell.first());
    }
  }

  List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (CollectiveKind kind : CollectiveKind.all()) {
      for (MemoryType memoryType : MemoryType.all()) {
        addRows(rows, kind, memoryType);
      }
    }
    return rows;
  }

  private void addRows(List<Row> rows, CollectiveKind kind, MemoryType memoryType) {
    boolean sized = !WITHOUT_DATA.contains(kind) && !WITHOUT_AGREED_SIZE.contains(kind);
    long first = 0;
    long last = 0;
    Winner current = ask(kind, memoryType, 0);
    for (long probe : sized ? probedBytes : Set.<Long>of()) {
      while (!Objects.equals(current, ask(kind, memoryType, probe))) {
        long changed = probe;
        while (changed - last > 1) {
          long middle = last + (changed - last) / 2;
          if (Objects.equals(current, ask(kind, memoryType, middle))) {
            last = middle;
          } else {
            changed = middle;
          }
        }
        add(rows, kind, memoryType, new Range(first, last), current);
        first = changed;
        last = changed;
        current = ask(kind, memoryType, changed);
      }
      last = probe;
    }
    add(rows, kind, memoryType, new Range(first, Range.INFINITY), current);
  }

  private @Nullable Winner ask(CollectiveKind kind, MemoryType memoryType, long bytes) {
    Option option = selector.apply(new Probe(kind, memoryType, bytes, teamSize, hosts));
    return option == null ? null : new Winner(option.choice(), option.score());
  }

  private static void add(
      List<Row> rows,
      CollectiveKind kind,
      MemoryType memoryType,
      Range bytes,
      @Nullable Winner winner) {
    if (winner != null) {
      rows.add(new Row(kind, memoryType, bytes, winner.choice(), winner.score()));
    }
  }
}
