package dev.ucc.djl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.testing.Subprocess;
import dev.ucc.tools.UccrunCommand;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example, as processes, on the real data. */
@Tag("long")
class FashionMnistTest {
  private static final String DATA = "/usr/share/datasets/fashion-mnist";

  private static List<String> train(int ranks, String... options) {
    assumeTrue(
        System.getenv("TEST_REQUIRE_TOOLS") != null || Files.isDirectory(Path.of(DATA)),
        "this needs Debian's dataset-fashion-mnist");
    List<String> command =
        Subprocess.concat(
            Subprocess.java(Subprocess.QUICK_START, UccrunCommand.class, "-n", "" + ranks),
            List.of("-cp", "target/test-classes", "example.FashionMnist", DATA),
            List.of(options));
    return Subprocess.output(command).lines().toList();
  }

  private static double figure(List<String> lines, int epoch, int word) {
    String line =
        lines.stream()
            .filter(each -> each.startsWith("epoch " + epoch + ": loss"))
            .findFirst()
            .orElseThrow();
    return Double.parseDouble(line.split("[ ,%]+", -1)[word]);
  }

  @Test
  void twoRanksFollowOneAndResumeFromACheckpoint(@TempDir Path folder) {
    List<String> one = train(1, "--epochs", "2");
    List<String> first = train(2, "--epochs", "1", "--checkpoints", folder.toString());
    List<String> second = train(2, "--epochs", "2", "--checkpoints", folder.toString());

    assertEquals(figure(one, 1, 3), figure(first, 1, 3), 0.005);
    assertEquals(figure(one, 2, 3), figure(second, 2, 3), 0.005);
    assertEquals(figure(one, 2, 6), figure(second, 2, 6), 1);
    assertTrue(figure(second, 2, 6) > 84, second.toString());
    assertTrue(
        second.stream().anyMatch(line -> line.contains("checkpoint of step 400")),
        second.toString());
    List<String> digests =
        second.stream()
            .filter(line -> line.startsWith("rank "))
            .map(line -> line.substring(7))
            .toList();
    assertEquals(List.of(digests.getFirst(), digests.getFirst()), digests);
  }
}
