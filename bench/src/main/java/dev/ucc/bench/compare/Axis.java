package dev.ucc.bench.compare;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** A logarithmic axis. */
record Axis(double least, double most, List<Tick> ticks) {
  record Tick(double value, String label) {}

  /** Returns an axis of sizes, marked at 64 B and at each sixteenfold step from there. */
  static Axis ofBytes(DoubleSummaryStatistics values) {
    double least = values.getMin() / 1.6;
    double most = values.getMax() * 1.6;
    List<Tick> ticks = new ArrayList<>();
    for (long bytes = 4; bytes <= most; bytes *= 16) {
      if (bytes >= least) {
        ticks.add(tick(bytes));
      }
    }
    return new Axis(least, most, ticks.isEmpty() ? List.of(tick((long) values.getMin())) : ticks);
  }

  /** Returns an axis that runs between, and is marked at, powers of {@code base}. */
  static Axis ofPowers(int base, DoubleSummaryStatistics values, String suffix) {
    int first = (int) Math.floor(Math.log(values.getMin()) / Math.log(base));
    int last = Math.max(first + 1, (int) Math.ceil(Math.log(values.getMax()) / Math.log(base)));
    List<Tick> ticks = new ArrayList<>();
    for (int power = first; power <= last; power++) {
      BigDecimal whole = BigDecimal.valueOf(base).pow(Math.abs(power));
      String label =
          power < 0
              ? BigDecimal.ONE.divide(whole).toPlainString()
              : TextTable.format("%,.0f", whole);
      ticks.add(new Tick(Math.pow(base, power), label + suffix));
    }
    return new Axis(ticks.getFirst().value(), ticks.getLast().value(), ticks);
  }

  /** Returns where a value lies, from 0 to 1. */
  double place(double value) {
    return Math.log(value / least) / Math.log(most / least);
  }

  private static Tick tick(long bytes) {
    return new Tick((double) bytes, Cell.size(bytes).replace("iB", "").replace(" ", ""));
  }
}
