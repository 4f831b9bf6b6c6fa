package dev.ucc.tools;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.tools.Run.Result;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StreamsTest extends Sandbox {
  @Test
  void linesLongerThanAPipeNeverMix() throws Exception {
    String script = "for i in $(seq 20); do printf %0100000d 0 | tr 0 $UCC_RANK; echo; done";
    // A rank that stalls has its line broken, so only the sum of the lengths is certain.
    Map<List<Integer>, Long> lengths =
        uccrun("-n", "3", "sh", "-c", script).sortedLines().stream()
            .collect(
                groupingBy(
                    line -> line.chars().distinct().boxed().toList(), summingLong(String::length)));
    assertEquals(
        Map.of(List.of(48), 2_000_000L, List.of(49), 2_000_000L, List.of(50), 2_000_000L), lengths);
  }

  @Test
  void oneRanksBytesPassUnchanged() throws Exception {
    byte[] bytes = new byte[3 << 20];
    new Random(1).nextBytes(bytes);
    Files.write(folder.resolve("data"), bytes);
    Run run = startUccrun("sh", "-c", "cat data; cat data >&2");
    assertArrayEquals(bytes, run.process().getInputStream().readAllBytes());
    assertEquals(0, run.status());
    assertArrayEquals(bytes, Files.readAllBytes(run.errorFile()));
  }

  @Test
  void tagsGoOnBothStreams() throws Exception {
    Result result = uccrun("-n", "2", "--tag-output", "sh", "-c", "printf 'a\\nb'; echo c >&2");
    assertEquals(
        List.of("[0] a", "[0] b", "[1] a", "[1] b"), result.out().lines().sorted().toList());
    assertEquals(List.of("[0] c", "[1] c"), result.err().lines().sorted().toList());
  }

  @Test
  void linesAndPromptsShowWhileTheRankWaits() throws Exception {
    Run run = startUccrun("sh", "-c", "echo first; printf '?'; read name; echo \" $name\"");
    assertEquals("first", run.readLine());
    assertEquals('?', run.out().read());
    run.write("answer\n");
    assertEquals(" answer\n", run.finish().cleanOut());
  }

  @Test
  void inputGoesToRankZeroAlone() throws Exception {
    // Rank 0 reads last, so the others would take the input if they could.
    String script =
        """
        while [ $UCC_RANK = 0 ] && [ ! -e read ]; do sleep 0.01; done
        echo "$UCC_RANK:$(cat)"; touch read
        """;
    Run run = startUccrun("-n", "2", "sh", "-c", script);
    run.write("text");
    assertEquals(List.of("0:text", "1:"), run.finish().sortedLines());
  }

  @Test
  void aReaderThatLeavesEndsTheJobQuietly() throws Exception {
    Run run = startUccrun("-n", "2", "yes");
    assertEquals("y", run.readLine());
    run.out().close();
    assertEquals(141, run.status());
    assertEquals("", Files.readString(run.errorFile()));
  }

  @Test
  void lostOutputIsAFailure() throws Exception {
    List<String> toFullDisk = List.of("sh", "-c", "exec \"$@\" >/dev/full", "sh");
    start(join(toFullDisk, tool(UccrunCommand.class, "echo", "a")))
        .finish()
        .assertFailed(1, "cannot write the job's output");
  }

  @Test
  void aBackgroundChildDoesNotHoldUpTheEnd() throws Exception {
    Result result = uccrun("sh", "-c", "sleep 300 & echo $!; sleep 0.2");
    ProcessHandle.of(Long.parseLong(result.cleanOut().strip())).orElseThrow().destroy();
  }
}
