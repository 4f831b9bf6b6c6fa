package dev.ucc.bench.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/**
 * One comparison. Times are in microseconds.
 *
 * @param mean the geometric mean of the speed-ups, taken before any rounding; NaN without ours
 */
record Results(String title, List<String> contenders, List<Row> rows, double mean) {
  static final String OURS = "ours";

  /** Ours under plain {@code java}. It is no peer. */
  static final String NO_FLAGS = "no-flags";

  /** Smaller calls swing too much with the placing of cores to tell a slow start. */
  static final long STEADY_BYTES = 16 << 10;

  /**
   * One cell. The last two are NaN without ours.
   *
   * @param best the best round of each contender that has the call
   * @param speedUp the fastest peer's time over ours
   */
  record Row(Cell cell, Map<String, Double> best, double ourSlowest, double speedUp) {
    double time(String contender) {
      return best.getOrDefault(contender, Double.NaN);
    }

    double startSpread() {
      return ourSlowest / time(OURS);
    }
  }

  /** Keeps each contender's best round in each cell. */
  static Results of(String title, List<Cell> cells, Map<String, List<Map<Cell, Double>>> rounds) {
    List<Row> rows = new ArrayList<>();
    for (Cell cell : cells) {
      Map<String, Double> best = new LinkedHashMap<>();
      double ourSlowest = Double.NaN;
      double fastestPeer = Double.POSITIVE_INFINITY;
      for (Map.Entry<String, List<Map<Cell, Double>>> contender : rounds.entrySet()) {
        var times =
            contender.getValue().stream()
                .filter(round -> round.containsKey(cell))
                .mapToDouble(round -> round.getOrDefault(cell, Double.NaN))
                .summaryStatistics();
        if (times.getCount() > 0) {
          best.put(contender.getKey(), times.getMin());
          if (contender.getKey().equals(OURS)) {
            ourSlowest = times.getMax();
          } else if (!contender.getKey().equals(NO_FLAGS)) {
            fastestPeer = Math.min(fastestPeer, times.getMin());
          }
        }
      }
      rows.add(new Row(cell, best, ourSlowest, fastestPeer / best.getOrDefault(OURS, Double.NaN)));
    }
    return new Results(
        title, List.copyOf(rounds.keySet()), rows, geometricMean(rows, Row::speedUp));
  }

  /** Returns NaN for no rows. */
  static double geometricMean(List<Row> rows, ToDoubleFunction<Row> value) {
    return Math.exp(rows.stream().mapToDouble(value).map(Math::log).average().orElse(Double.NaN));
  }

  boolean hasOurs() {
    return contenders.contains(OURS);
  }

  Row worst() {
    return rows.stream().min(Comparator.comparingDouble(Row::speedUp)).orElseThrow();
  }

  /** Returns the cell, from {@link #STEADY_BYTES}, where our slowest start is furthest behind. */
  Optional<Row> widestSpread() {
    return between(STEADY_BYTES, Long.MAX_VALUE).stream()
        .max(Comparator.comparingDouble(Row::startSpread));
  }

  /** Returns the share of our mean speed-up that remains without JVM flags. */
  OptionalDouble shareWithoutFlags() {
    return contenders.contains(NO_FLAGS)
        ? OptionalDouble.of(geometricMean(rows, row -> row.time(OURS) / row.time(NO_FLAGS)))
        : OptionalDouble.empty();
  }

  List<Row> between(long leastBytes, long mostBytes) {
    return rows.stream()
        .filter(row -> leastBytes <= row.cell().bytes() && row.cell().bytes() <= mostBytes)
        .toList();
  }

  /** Returns each call's rows by size, leaving out the barrier and empty buffers. */
  Map<String, List<Row>> byCall() {
    Map<String, List<Row>> groups = new LinkedHashMap<>();
    for (Row row : between(1, Long.MAX_VALUE)) {
      if (!row.cell().isBarrier()) {
        groups.computeIfAbsent(row.cell().call(), _ -> new ArrayList<>()).add(row);
      }
    }
    for (List<Row> group : groups.values()) {
      group.sort(Comparator.comparingLong(row -> row.cell().bytes()));
    }
    return groups;
  }
}
