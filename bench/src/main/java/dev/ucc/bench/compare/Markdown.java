package dev.ucc.bench.compare;

import static dev.ucc.bench.compare.TextTable.format;
import static java.util.stream.Collectors.joining;

import dev.ucc.bench.compare.Results.Row;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Words results as a section of docs/reference/performance.md. */
final class Markdown {
  /** From {@link Results#STEADY_BYTES} to this, copies within the caches decide the time. */
  private static final long CACHED_BYTES = 4 << 20;

  private Markdown() {}

  /** Takes results that have ours. */
  static String section(Results results) {
    StringJoiner text = new StringJoiner("\n", "", "\n");
    text.add(format("### %s: geometric mean %.2f\n", results.title(), results.mean()));
    addTable(results.byCall(), text);
    for (Row row : results.rows()) {
      if (row.cell().isBarrier()) {
        text.add(
            format("- A barrier takes %s µs (%.2f).", time(row.time(Results.OURS)), row.speedUp()));
      }
    }
    text.add("- The worst cell is " + named(results.worst()) + ".");
    List<Row> lost =
        results.rows().stream()
            .filter(row -> row.speedUp() < 1)
            .sorted(Comparator.comparingDouble(Row::speedUp))
            .toList();
    text.add(
        lost.isEmpty()
            ? "- No cell is lost."
            : format(
                "- Lost cells, %d of %d: %s.",
                lost.size(),
                results.rows().size(),
                lost.stream().map(Markdown::named).collect(joining(", "))));
    List<Row> middle = results.between(Results.STEADY_BYTES, CACHED_BYTES);
    if (!middle.isEmpty()) {
      text.add(
          format(
              "- From 16 KiB to 4 MiB the mean is %.2f.",
              Results.geometricMean(middle, Row::speedUp)));
    }
    results.widestSpread().ifPresent(row -> text.add(starts(results, row)));
    results
        .shareWithoutFlags()
        .ifPresent(
            share ->
                text.add(
                    format(
                        "- With no JVM flags the mean is %.2f, or %.0f%% of that with them.",
                        share * results.mean(), 100 * share)));
    return text.toString();
  }

  private static String starts(Results results, Row widest) {
    List<Row> steady = results.between(Results.STEADY_BYTES, Long.MAX_VALUE);
    return format(
        "- From 16 KiB, our slowest start takes %.2f times as long as our best in the mean, and at most %.2f, at %s. It is over twice as slow in %d of %d cells.",
        Results.geometricMean(steady, Row::startSpread),
        widest.startSpread(),
        widest.cell().inWords(),
        steady.stream().filter(row -> row.startSpread() > 2).count(),
        steady.size());
  }

  private static void addTable(Map<String, List<Row>> groups, StringJoiner text) {
    List<Long> sizes =
        groups.values().stream()
            .flatMap(List::stream)
            .map(row -> row.cell().bytes())
            .distinct()
            .sorted()
            .toList();
    if (sizes.isEmpty()) {
      return;
    }
    text.add(sizes.stream().map(Cell::size).collect(joining(" | ", "| | ", " |")));
    text.add("| --- |" + " --- |".repeat(sizes.size()));
    groups.forEach(
        (call, rows) ->
            text.add(
                sizes.stream()
                    .map(bytes -> entry(rows, bytes))
                    .collect(joining(" | ", "| " + Cell.title(call) + " | ", " |"))));
    text.add("");
  }

  private static String entry(List<Row> rows, long bytes) {
    return rows.stream()
        .filter(row -> row.cell().bytes() == bytes)
        .map(row -> format("%s (%.2f)", time(row.time(Results.OURS)), row.speedUp()))
        .findFirst()
        .orElse("");
  }

  private static String named(Row row) {
    return format("%s (%.2f)", row.cell().inWords(), row.speedUp());
  }

  private static String time(double micros) {
    return format(micros < 10 ? "%.2f" : micros < 100 ? "%.1f" : "%,.0f", micros);
  }
}
