package dev.ucc.bench.compare;

import static dev.ucc.bench.compare.Processes.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Times a whole solver from launch to exit: in C on Open MPI, in bare Java, and on this library.
 */
record SolverTimes(Path root, Options options, OtherLibraries peers) {
  /** A square grid with {@code side} points a side, solved {@code solves} times. */
  enum Problem {
    LARGE(256, 12),
    SMALL(64, 400);

    final int side;
    final int solves;

    Problem(int side, int solves) {
      this.side = side;
      this.solves = solves;
    }
  }

  static final String IN_C = "C, Open MPI";
  static final String BARE = "bare Java";
  static final String OURS = "ours";
  static final String ONE_RANK = "ours, 1 rank";

  /** The size of the file that BareSolver.java maps. */
  private static final int SHARED_BYTES = 65536;

  /** A solver's line of iterations, checksum and seconds. */
  private static final Pattern RESULT =
      Pattern.compile("^[0-9]+ ([0-9]\\.[0-9]+e[-+][0-9]+) [0-9.]+$", Pattern.MULTILINE);

  /** Returns the outcome, in lines. */
  String run() throws IOException, InterruptedException {
    List<String> inC = peers.openMpiSolver(2);
    // A tiny problem builds the library and compiles the sources, before any time counts.
    runRound(inC, List.of(8, 1), new JobTimes());
    JobTimes times = new JobTimes();
    Problem problem = options.problem;
    for (int round = 1; round <= options.rounds; round++) {
      System.err.println(
          "compare: " + Options.word(problem) + ", round " + round + " of " + options.rounds);
      runRound(inC, List.of(problem.side, problem.solves), times);
    }
    return summary(times);
  }

  private void runRound(List<String> inC, List<Integer> problem, JobTimes times)
      throws IOException, InterruptedException {
    Path shared = Files.createTempFile(Path.of("/dev/shm"), "ucc-compare", "");
    shared.toFile().deleteOnExit(); // Also after an interrupt.
    Files.write(shared, new byte[SHARED_BYTES]);
    Map<String, String> outputs = new LinkedHashMap<>();
    outputs.put(IN_C, times.run(IN_C, command(inC, problem)));
    outputs.put(BARE, times.run(BARE, command(uccrun(2, "BareSolver"), problem, shared)));
    outputs.put(OURS, times.run(OURS, command(uccrun(2, "MpiSolver"), problem)));
    outputs.put(ONE_RANK, times.run(ONE_RANK, command(uccrun(1, "MpiSolver"), problem)));
    checkAnswers(outputs);
  }

  private List<String> uccrun(int ranks, String name) {
    return command(
        root.resolve("bin/uccrun"), "-n", ranks, root.resolve("bench/mpi", name + ".java"));
  }

  /** Fails unless all outputs have the same checksum. Rounding may change the iterations. */
  static void checkAnswers(Map<String, String> outputs) {
    Map<String, String> checksums = new LinkedHashMap<>();
    outputs.forEach(
        (contender, output) -> {
          Matcher result = RESULT.matcher(output);
          if (!result.find()) {
            throw new CompareException(
                contender + " printed no checksum, but '" + output.strip() + "'");
          }
          checksums.put(contender, result.group(1));
        });
    if (Set.copyOf(checksums.values()).size() > 1) {
      throw new CompareException("the solvers' checksums differ: " + checksums);
    }
  }

  static String summary(JobTimes times) {
    double ours = times.median(OURS);
    return times.lines()
        + TextTable.format(
            "ours over bare Java %.2f, over C %.2f, over one rank %.2f\n",
            ours / times.median(BARE), ours / times.median(IN_C), ours / times.median(ONE_RANK));
  }
}
