package dev.ucc.bench.compare;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The seconds that each contender's jobs took, from launch to exit. */
final class JobTimes {
  private final Map<String, List<Double>> seconds = new LinkedHashMap<>();

  /** Times a job, and returns its output. */
  String run(String contender, List<String> command) throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    String output = Processes.output(command);
    add(contender, (System.nanoTime() - startNanos) / 1e9);
    return output;
  }

  void add(String contender, double jobSeconds) {
    seconds.computeIfAbsent(contender, _ -> new ArrayList<>()).add(jobSeconds);
  }

  double median(String contender) {
    List<Double> sorted = sorted(contender);
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** Returns a line for each contender. */
  String lines() {
    StringBuilder text = new StringBuilder();
    for (String contender : seconds.keySet()) {
      List<Double> sorted = sorted(contender);
      text.append(
          TextTable.format(
              "%-13s median %.2f s, from %.2f to %.2f\n",
              contender, median(contender), sorted.getFirst(), sorted.getLast()));
    }
    return text.toString();
  }

  private List<Double> sorted(String contender) {
    return Objects.requireNonNull(seconds.get(contender), contender).stream().sorted().toList();
  }
}
