package dev.ucc.bench.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ProgramTest {
  private static final String ANSWER = "900 1.234567e+09 1.500\n";

  @Test
  void theDefaultIsFiveRoundsOfTheLargeProblem() {
    Options plain = new Options(Path.of(""), List.of("program"));
    assertEquals(Options.Mode.PROGRAM, plain.mode);
    assertEquals(SolverTimes.Problem.LARGE, plain.problem);
    assertEquals(5, plain.rounds);
    Options small = new Options(Path.of(""), List.of("program", "--rounds=2", "small"));
    assertEquals(SolverTimes.Problem.SMALL, small.problem);
    assertEquals(2, small.rounds);
  }

  @Test
  void onlyTheChecksumsMustAgree() {
    SolverTimes.checkAnswers(Map.of("a", ANSWER, "b", "a warning\n901 1.234567e+09 0.700\n"));
    assertRefused(
        "the solvers' checksums differ: {a=1.234567e+09, b=1.234568e+09}",
        "900 1.234568e+09 1.500\n");
  }

  @Test
  void aMissingChecksumNamesItsSolver() {
    assertRefused("b printed no checksum, but ''", "");
    assertRefused("b printed no checksum, but '1 NaN 0.100'", "1 NaN 0.100\n");
  }

  @Test
  void theSummaryComparesMedians() {
    JobTimes times = new JobTimes();
    List.of(9.0, 1.0, 2.0).forEach(seconds -> times.add(SolverTimes.IN_C, seconds));
    List.of(3.0, 2.0).forEach(seconds -> times.add(SolverTimes.BARE, seconds));
    times.add(SolverTimes.OURS, 3);
    times.add(SolverTimes.ONE_RANK, 4);
    assertEquals(
        """
        C, Open MPI   median 2.00 s, from 1.00 to 9.00
        bare Java     median 2.50 s, from 2.00 to 3.00
        ours          median 3.00 s, from 3.00 to 3.00
        ours, 1 rank  median 4.00 s, from 4.00 to 4.00
        ours over bare Java 1.20, over C 1.50, over one rank 0.75
        """,
        SolverTimes.summary(times));
  }

  private static void assertRefused(String message, String output) {
    Map<String, String> outputs = new TreeMap<>(Map.of("a", ANSWER, "b", output));
    assertEquals(
        message,
        assertThrows(CompareException.class, () -> SolverTimes.checkAnswers(outputs)).getMessage());
  }
}
