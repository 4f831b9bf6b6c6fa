package dev.ucc.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tools.Run.Result;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PerfTest extends Sandbox {
  private Result perf(String arguments) throws Exception {
    return start(tool(UccCommand.class, ("perf " + arguments).split(" ", -1))).finish();
  }

  @Test
  @Tag("long")
  void csvHasARowForEachSizeWhateverTheLocale() throws Exception {
    List<String> lines =
        perf("allgather -n 3 --sizes 1-16,1m --type int16 --iterations 4 --csv -x UCC_TLS=tcp -J-Duser.language=de")
            .cleanOut()
            .lines()
            .toList();
    List<String> names = List.of(lines.getFirst().split(",", -1));
    List<String[]> rows = lines.stream().skip(1).map(line -> line.split(",", -1)).toList();
    assertEquals(
        List.of("6", "12", "1048572"),
        rows.stream().map(row -> row[names.indexOf("bytes")]).toList());
    String[] last = rows.getLast();
    assertEquals(names.size(), last.length);
    assertTrue(lines.getLast().startsWith("allgather,3,int16,,native,blocking,1048572,4,"));
    assertTrue(last[names.indexOf("algorithm")].startsWith("tcp/"));
    double bandwidth = 1048572 / Double.parseDouble(last[names.indexOf("max_us")]) / 1000;
    assertEquals(bandwidth, Double.parseDouble(last[names.indexOf("algbw_gb_per_s")]), 1e-4);
    assertEquals(
        bandwidth * 2 / 3, Double.parseDouble(last[names.indexOf("busbw_gb_per_s")]), 1e-4);
  }

  @Test
  void theDefaultIsATableOfAllreduceOnTwoRanks() throws Exception {
    List<String> lines = perf("--sizes 1k").cleanOut().lines().toList();
    assertEquals(3, lines.size());
    assertTrue(lines.get(0).startsWith("# allreduce, 2 ranks, float32 sum"), lines.get(0));
    assertTrue(lines.get(2).matches(" +1024 +\\d+( +\\d+\\.\\d+){5}  shm/\\S+"), lines.get(2));
  }

  @Test
  @Tag("long")
  void aJobOnTheHostLoadsNothingOfCuda() throws Exception {
    String loaded = perf("--sizes 4 --iterations 1 -J-Xlog:class+load").cleanOut();
    assertTrue(loaded.contains(" dev.ucc.tl.nccl.NcclTransport "));
    assertEquals(
        List.of(),
        loaded.lines().filter(line -> line.matches(".*(jcuda|\\.driver)\\..*")).toList());
  }

  @Test
  void deviceMemoryWithoutAGpuIsExplained() throws Exception {
    Result result = perf("--memory cuda -x CUDA_VISIBLE_DEVICES=-1");
    result.assertFailed(1, "ucc perf: cannot use cuda memory: ");
    assertFalse(result.err().contains("\tat "), result.err());
  }

  @Test
  void badOptionsAreExplainedBeforeAnyRankStarts() throws Exception {
    perf("allreduse").assertFailed(2, "'allreduse'", "reduce_scatter");
    perf("--op band").assertFailed(2, "band does not apply to --type float32", "int32");
    perf("--sizes 4k-1k").assertFailed(2, "4k-1k does not rise");
    perf("--sizes lots").assertFailed(2, "'lots'", "1k-64m");
    perf("bcast --root 2").assertFailed(2, "--root 2 is outside a team of 2");
    perf("--memory heap --sizes 2g").assertFailed(2, "below 2g");
  }
}
