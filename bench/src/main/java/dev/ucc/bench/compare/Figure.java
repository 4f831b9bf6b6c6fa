package dev.ucc.bench.compare;

import static dev.ucc.bench.compare.TextTable.format;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * Log-log panels with common axes, as SVG. It has no background, and its colours are of middle
 * lightness, so that it reads on light pages and on dark ones.
 *
 * @param ratios whether the values are ratios, which get steps of two and a line at 1
 */
record Figure(String title, boolean ratios, List<Panel> panels) {
  record Point(double bytes, double value) {}

  /** How a series looks. Dashes tell the series apart where colours do not. */
  record Pen(String label, String colour, String dashes, double width) {}

  record Series(Pen pen, List<Point> points) {}

  record Panel(String title, List<Series> series) {}

  private static final String INK = "#768390";
  private static final int WIDTH = 900;
  private static final int MOST_COLUMNS = 3;
  private static final int HEAD = 56;
  private static final int LEGEND_LINE = 20;
  private static final int PANEL_HEIGHT = 250;
  private static final int PLOT_HEIGHT = 180;
  private static final int LEFT = 66;
  private static final int RIGHT = 12;
  private static final int TOP = 26;

  /** Takes a figure with at least one point. */
  String svg() {
    Axis across = Axis.ofBytes(points().mapToDouble(Point::bytes).summaryStatistics());
    var values = points().mapToDouble(Point::value).summaryStatistics();
    if (ratios) {
      values.accept(0.99);
      values.accept(1.01);
    }
    Axis up = ratios ? Axis.ofPowers(2, values, "×") : Axis.ofPowers(10, values, "");
    int columns = Math.min(panels.size(), panels.size() == 4 ? 2 : MOST_COLUMNS);
    StringBuilder legend = new StringBuilder();
    int head = HEAD + addLegend(legend);
    int height = head + PANEL_HEIGHT * Math.ceilDiv(panels.size(), columns);
    StringBuilder svg = new StringBuilder();
    svg.append(
        format(
            "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
                + " role='img' font-family='Helvetica, Arial, sans-serif' font-size='12' fill='%3$s'>\n",
            WIDTH, height, INK));
    svg.append("<title>").append(escape(title)).append("</title>\n");
    svg.append(text(8, 18, "font-size='15' font-weight='bold'", title));
    svg.append(legend);
    for (int i = 0; i < panels.size(); i++) {
      svg.append(
          format(
              "<g transform='translate(%d %d)'>\n",
              i % columns * (WIDTH / columns) + LEFT, head + i / columns * PANEL_HEIGHT + TOP));
      addPanel(svg, panels.get(i), WIDTH / columns - LEFT - RIGHT, across, up);
      svg.append("</g>\n");
    }
    return svg.append("</svg>\n").toString();
  }

  private Stream<Series> series() {
    return panels.stream().flatMap(panel -> panel.series().stream());
  }

  private Stream<Point> points() {
    return series().flatMap(series -> series.points().stream());
  }

  /** Returns the height of the legend's lines after the first. */
  private int addLegend(StringBuilder svg) {
    int x = 8;
    int down = 0;
    for (Pen pen : series().map(Series::pen).distinct().toList()) {
      int width = 56 + 7 * pen.label().length();
      if (x + width > WIDTH) {
        x = 8;
        down += LEGEND_LINE;
      }
      svg.append(format("<path d='M%d %dh30' %s/>\n", x, 39 + down, stroke(pen)));
      svg.append(text(x + 36, 43 + down, "font-size='13'", pen.label()));
      x += width;
    }
    return down;
  }

  private void addPanel(StringBuilder svg, Panel panel, int width, Axis across, Axis up) {
    svg.append(text(0, -10, "font-size='13' font-weight='bold'", panel.title()));
    for (Axis.Tick tick : up.ticks()) {
      double y = PLOT_HEIGHT * (1 - up.place(tick.value()));
      svg.append(rule(format("M0 %.1fh%d", y, width), ratios && tick.value() == 1));
      svg.append(text(-6, y + 4, "text-anchor='end'", tick.label()));
    }
    for (Axis.Tick tick : across.ticks()) {
      double x = width * across.place(tick.value());
      svg.append(rule(format("M%.1f 0v%d", x, PLOT_HEIGHT), false));
      svg.append(text(x, PLOT_HEIGHT + 15, "text-anchor='middle'", tick.label()));
    }
    svg.append(text(width / 2.0, PLOT_HEIGHT + 31, "text-anchor='middle'", "bytes"));
    for (Series series : panel.series()) {
      List<String> places =
          series.points().stream()
              .map(
                  point ->
                      format(
                          "%.1f %.1f",
                          width * across.place(point.bytes()),
                          PLOT_HEIGHT * (1 - up.place(point.value()))))
              .toList();
      Pen pen = series.pen();
      svg.append(format("<path d='M%s' %s/>\n", String.join("L", places), stroke(pen)));
      // A line of next to no length with round ends is a dot.
      svg.append(
          format(
              "<path d='%s' stroke='%s' stroke-width='%.1f' stroke-linecap='round'/>\n",
              places.stream().map(place -> "M" + place + "h.1").collect(joining()),
              pen.colour(),
              pen.width() + 3));
    }
  }

  private static String stroke(Pen pen) {
    return format(
        "fill='none' stroke='%s' stroke-width='%.1f' stroke-dasharray='%s'",
        pen.colour(), pen.width(), pen.dashes());
  }

  private static String rule(String path, boolean strong) {
    return format(
        "<path d='%s' stroke='%s' %s/>\n",
        path, INK, strong ? "stroke-width='1.5'" : "stroke-opacity='0.25'");
  }

  private static String text(double x, double y, String attributes, String words) {
    return format("<text x='%.1f' y='%.1f' %s>%s</text>\n", x, y, attributes, escape(words));
  }

  private static String escape(String words) {
    return words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
