package dev.ucc.tools.perf;

import java.util.Locale;

/** Words an experiment's measurements, in columns or as comma-separated values. */
record Table(Experiment experiment, int ranks) {
  private static final String CSV_HEADING =
      "collective,ranks,type,op,memory,mode,bytes,calls,avg_us,min_us,max_us,algbw_gb_per_s,busbw_gb_per_s,algorithm";
  private static final String ROW = "%12d %9d %12.2f %12.2f %12.2f %12.3f %12.3f  %s";
  private static final String CSV_ROW = "%d,%d,%.3f,%.3f,%.3f,%.6f,%.6f,%s";

  String heading() {
    if (experiment.csv()) {
      return CSV_HEADING;
    }
    String data =
        experiment.flow() == DataFlow.SIGNAL
            ? ""
            : "%s, %s memory, results checked, "
                .formatted((experiment.type() + " " + op()).strip(), experiment.memory());
    return "# %s, %s %s, %s%s\n"
            .formatted(
                experiment.kind(), ranks, ranks == 1 ? "rank" : "ranks", data, experiment.mode())
        + "#%11s %9s %12s %12s %12s %12s %12s  %s"
            .formatted(
                "bytes",
                "calls",
                "avg us",
                "min us",
                "max us",
                "algbw GB/s",
                "busbw GB/s",
                "algorithm");
  }

  String row(Measurement measured) {
    String numbers =
        String.format(
            Locale.ROOT,
            experiment.csv() ? CSV_ROW : ROW,
            measured.bytes(),
            measured.calls(),
            measured.avgMicros(),
            measured.minMicros(),
            measured.maxMicros(),
            measured.algorithmBandwidth(),
            measured.algorithmBandwidth() * experiment.flow().busFactor(ranks),
            measured.algorithm());
    return experiment.csv()
        ? "%s,%s,%s,%s,%s,%s,%s"
            .formatted(
                experiment.kind(),
                ranks,
                experiment.type(),
                op(),
                experiment.memory(),
                experiment.mode(),
                numbers)
        : numbers;
  }

  private String op() {
    return experiment.flow().reduces() ? experiment.op().name() : "";
  }
}
