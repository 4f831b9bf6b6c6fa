package dev.ucc.bench.compare;

import dev.ucc.bench.compare.Figure.Panel;
import dev.ucc.bench.compare.Figure.Pen;
import dev.ucc.bench.compare.Figure.Point;
import dev.ucc.bench.compare.Figure.Series;
import dev.ucc.bench.compare.Results.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;

/** Chooses what the charts show. Each takes results with at least one call that has data. */
final class Charts {
  private static final List<String> COLOURS =
      List.of("#2f81f7", "#d9730d", "#2da44e", "#b264e0", "#e5534b");
  private static final List<String> DASHES = List.of("none", "7 3", "2 3", "9 3 2 3", "4 4");

  private Charts() {}

  static Figure latency(Results results) {
    return byCall(results, "microseconds a call, lower is better", Row::time);
  }

  static Figure bandwidth(Results results) {
    return byCall(
        results,
        "GB/s of the larger buffer, higher is better",
        (row, name) -> row.cell().bytes() / row.time(name) / 1e3);
  }

  /** Returns the compact chart: a panel for each comparison, with every call's speed-up. */
  static Figure speedUps(List<Results> all) {
    List<Panel> panels = new ArrayList<>();
    for (Results results : all) {
      List<Series> series = new ArrayList<>();
      results
          .byCall()
          .forEach(
              (call, rows) -> {
                Pen pen = pen(Cell.title(call), Cell.CALLS.indexOf(call), 1.8);
                add(series, pen, rows, Row::speedUp);
              });
      panels.add(
          new Panel(TextTable.format("%s: mean %.2f×", results.title(), results.mean()), series));
    }
    return new Figure(
        "Speed-up over the fastest peer at each size, higher is better", true, panels);
  }

  private static Figure byCall(
      Results results, String unit, ToDoubleBiFunction<Row, String> value) {
    List<Panel> panels = new ArrayList<>();
    results
        .byCall()
        .forEach(
            (call, rows) -> {
              List<Series> series = new ArrayList<>();
              for (String name : results.contenders()) {
                add(series, penOf(name), rows, row -> value.applyAsDouble(row, name));
              }
              panels.add(new Panel(Cell.title(call), series));
            });
    return new Figure(results.title() + ": " + unit, false, panels);
  }

  /** Adds a series of the values that a logarithmic axis can show, if there are any. */
  private static void add(List<Series> all, Pen pen, List<Row> rows, ToDoubleFunction<Row> value) {
    List<Point> points =
        rows.stream()
            .map(row -> new Point((double) row.cell().bytes(), value.applyAsDouble(row)))
            .filter(point -> point.value() > 0 && Double.isFinite(point.value()))
            .toList();
    if (!points.isEmpty()) {
      all.add(new Series(pen, points));
    }
  }

  private static Pen penOf(String contender) {
    return switch (contender) {
      case Results.OURS -> pen("UCC for Java", 0, 2.6);
      case Results.NO_FLAGS -> new Pen("with no JVM flags", COLOURS.getFirst(), "2 3", 1.5);
      case "openmpi" -> pen("Open MPI", 1, 1.5);
      case "ucc" -> pen("native UCC", 2, 1.5);
      case "mpich" -> pen("MPICH", 3, 1.5);
      case "gloo" -> pen("Gloo", 4, 1.5);
      default -> new Pen(contender, "#768390", "none", 1.5);
    };
  }

  /** Once the colours run out, they start again with other dashes. */
  private static Pen pen(String label, int number, double width) {
    String dashes = DASHES.get((number + number / COLOURS.size()) % DASHES.size());
    return new Pen(label, COLOURS.get(number % COLOURS.size()), dashes, width);
  }
}
