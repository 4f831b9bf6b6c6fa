package dev.ucc.tests.training;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tests.launch.Processes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleTest extends Processes {
  private static final String EXAMPLE =
      Path.of("../examples/ResilientTraining.java").toAbsolutePath().toString();

  private Outcome example(int ranks, String arguments) throws Exception {
    List<String> command = uccrun(ranks, "--max-restarts", "1", EXAMPLE);
    command.addAll(List.of(arguments.split(" ", -1)));
    return run(command);
  }

  @Test
  void rankZeroCrashesComesBackAndEndsWithTheSameWeights() throws Exception {
    Outcome outcome = example(3, "--steps 60 --crash-rank 0 --crash-step 20");
    assertEquals(0, outcome.status(), outcome.err());
    assertEquals(1, outcome.err().lines().filter(line -> line.contains("restarting")).count());

    List<String> ends = outcome.out().stream().filter(l -> l.startsWith("rank ")).sorted().toList();
    String end = ends.getFirst().substring("rank 0".length());
    assertTrue(end.matches(" step 60 digest [0-9a-f]+"), end);
    assertEquals(List.of("rank 0" + end, "rank 1" + end, "rank 2" + end), ends);
    assertTrue(loss(outcome, 60) < loss(outcome, 1) / 2, outcome.out().toString());
  }

  private static double loss(Outcome outcome, int step) {
    String start = "step " + step + " loss ";
    String line = outcome.out().stream().filter(l -> l.startsWith(start)).findFirst().orElseThrow();
    return Double.parseDouble(line.substring(start.length()).split(" ", -1)[0]);
  }

  @Test
  void dataParallelTrainingLowersTheLossAndEndsWithOneModel() throws Exception {
    String example = Path.of("../examples/DataParallelTraining.java").toAbsolutePath().toString();
    Outcome outcome = run(uccrun(3, example, "--epochs", "4"));

    List<String> out = outcome.cleanOut();
    double[] losses =
        out.stream()
            .filter(line -> line.startsWith("epoch "))
            .mapToDouble(line -> Double.parseDouble(line.split(" ", -1)[3]))
            .toArray();
    assertTrue(losses.length == 4 && losses[3] < losses[0] / 2, out.toString());
    List<String> ends = out.stream().filter(line -> line.startsWith("rank ")).sorted().toList();
    String end = ends.getFirst().substring("rank 0".length());
    assertTrue(end.matches(" digest [0-9a-f]{16}"), end);
    assertEquals(List.of("rank 0" + end, "rank 1" + end, "rank 2" + end), ends);
  }

  @Test
  void wordCountAddsUpTheRanksLines(@TempDir Path texts) throws Exception {
    Path file =
        Files.writeString(
            texts.resolve("text"), "\uFEFFTo be,\r\nor not\nto BE: caf\u00e9\ncafe\u0301 to");
    String example = Path.of("../examples/WordCount.java").toAbsolutePath().toString();
    Outcome outcome = run(uccrun(3, "-J-Dstdout.encoding=UTF-8", example, file.toString()));
    assertEquals(List.of("3 to", "2 be", "2 caf\u00e9", "1 not", "1 or"), outcome.cleanOut());
  }
}
