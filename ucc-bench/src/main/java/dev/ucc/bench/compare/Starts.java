package dev.ucc.bench.compare;

import static dev.ucc.bench.compare.Processes.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Times whole jobs that only start and end, ours and Open MPI's in turn. */
record Starts(Path root, Options options, Peers peers) {
  /** Returns the outcome, in lines. */
  String run() throws IOException, InterruptedException {
    List<String> ours =
        command(
            root.resolve("bin/uccrun"), "-n", options.ranks, root.resolve("bench/ShortJob.java"));
    // Given no cells, the driver only initialises and finalises.
    List<String> theirs = peers.openMpiCommand(options.ranks);
    double[] ourSeconds = new double[options.rounds];
    double[] theirSeconds = new double[options.rounds];
    // The first round, which may build and fills the caches, is overwritten.
    for (int round = -1; round < options.rounds; round++) {
      ourSeconds[Math.max(0, round)] = seconds(ours);
      theirSeconds[Math.max(0, round)] = seconds(theirs);
    }
    Arrays.sort(ourSeconds);
    Arrays.sort(theirSeconds);
    int middle = options.rounds / 2;
    return line("ours", ourSeconds)
        + line("Open MPI", theirSeconds)
        + TextTable.format(
            "a job of %d ranks takes %.2f times as long as Open MPI's\n",
            options.ranks, ourSeconds[middle] / theirSeconds[middle]);
  }

  private static double seconds(List<String> command) throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    Processes.output(command);
    return (System.nanoTime() - startNanos) / 1e9;
  }

  private static String line(String name, double[] sorted) {
    return TextTable.format(
        "%-9s median %.2f s, from %.2f to %.2f\n",
        name, sorted[sorted.length / 2], sorted[0], sorted[sorted.length - 1]);
  }
}
