package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.Collective;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.testing.Subprocess;
import dev.ucc.tests.gpu.GpuCheck.Comparison;
import dev.ucc.tools.UccCommand;
import dev.ucc.tools.perf.Benchmark;
import dev.ucc.tools.perf.Experiment;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ucc info}, {@code ucc perf} and the parts of {@code gpu-check}, on devices. */
@OnGpus
class GpuToolsTest {
  @TempDir Path folder;

  /** Runs the command in a process of its own, and returns its output. */
  private String ucc(String arguments) throws Exception {
    List<String> command =
        Subprocess.java(Subprocess.QUICK_START, UccCommand.class, arguments.split(" ", -1));
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder =
        Subprocess.builder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().putAll(Gpus.environment());
    Process process = builder.start();
    try {
      assertTrue(process.waitFor(2, TimeUnit.MINUTES), "the command did not end");
    } finally {
      process.destroyForcibly();
    }
    String errors = Files.readString(err);
    assertEquals(0, process.exitValue(), errors);
    assertFalse(errors.contains("misuse"), errors);
    return Files.readString(out);
  }

  @Test
  void infoShowsTheDriverTheDevicesAndNccl() throws Exception {
    String info = ucc("info");
    assertTrue(info.matches("(?s).*  nccl: .*driver: CUDA 1\\d\\.\\d.*NCCL: 2\\.\\d+.*"), info);
    assertEquals(
        Gpu.count(), info.lines().filter(line -> line.matches(" +device \\d+: .+")).count());
  }

  @Test
  void infoNamesAMissingLibrary() throws Exception {
    String info = ucc("info -x UCC_TL_NCCL_LIBRARY=libabsent.so");
    assertTrue(info.matches("(?s).*driver: CUDA.*NCCL: unusable: [^\n]*libabsent.so.*"), info);
  }

  @Test
  void perfChecksDeviceBuffersOfSeveralChunks() throws Exception {
    List<String> lines =
        ucc("perf allgather --memory cuda --sizes 0,8,9m --iterations 1 --csv").lines().toList();
    assertEquals(
        Stream.of(0, 8, 9 << 20).map(n -> "allgather,2,float32,,cuda,blocking," + n).toList(),
        lines.stream().skip(1).map(line -> line.replaceFirst("(,[^,]*){7}$", "")).toList());
  }

  @Test
  void perfFindsAResultThatWasNotWrittenToTheDevice() {
    Experiment experiment =
        Experiment.parse(List.of("allreduce 64 int32 sum cuda blocking 0 1 false".split(" ", -1)));
    Ucc.runLocal(
        2,
        team -> {
          Benchmark benchmark = new Benchmark(experiment, idleAfterWarmUp(team));
          String message =
              assertThrows(UccException.class, () -> benchmark.run(_ -> {})).getMessage();
          assertTrue(message.endsWith("wrong result: element 0 on rank 0"), message);
        });
  }

  /** The first two calls leave the right result, so only wiping the device shows the fault. */
  private static Team idleAfterWarmUp(Team team) {
    int[] calls = {0};
    return (Team)
        Proxy.newProxyInstance(
            Team.class.getClassLoader(),
            new Class<?>[] {Team.class},
            (_, method, arguments) ->
                arguments != null && arguments[0] instanceof Collective && ++calls[0] > 2
                    ? null
                    : method.invoke(team, arguments));
  }

  @Test
  void everyCollectiveIsMeasuredAndItsWayNamed() {
    assumeTrue(Gpu.count() >= 2, "ranks that are threads need a GPU each");
    Ucc.runLocal(
        2,
        team -> {
          List<String> lines = new ArrayList<>();
          GpuCheck.collectives(team, List.of(8L, 10_000L), lines::add);
          assertEquals(15, lines.size());
          GpuCheck.reductions(team, lines::add);
          assertEquals(25, lines.size());
          assertTrue(
              lines.stream().anyMatch(line -> line.matches("alltoall +right, by nccl/.*")),
              lines.toString());
        });
  }

  @Test
  void theComparisonCallsNcclAsOftenBothWays() {
    long before = Doubles.calls("ncclAllReduce");
    Ucc.runLocal(
        2,
        team ->
            assertEquals(
                List.of(4L, 4096L),
                GpuCheck.compare(team, List.of(4L, 4096L), 5, _ -> {}).stream()
                    .map(Comparison::bytes)
                    .toList()));
    int probe = 1 + 3; // The transport's own, and the check's.
    int throughUcc = 2 * (1 + 5 + 5);
    int direct = 3 * (5 + 5);
    assertEquals(2L * (probe + throughUcc + direct), Doubles.calls("ncclAllReduce") - before);
  }

  @Test
  void stagingDoesNotPassForNccl() {
    Ucc.builder()
        .set("UCC_TLS", "^nccl")
        .runLocal(
            2,
            team -> {
              String message =
                  assertThrows(
                          UccException.class, () -> GpuCheck.compare(team, List.of(4L), 1, _ -> {}))
                      .getMessage();
              assertTrue(message.endsWith("not on NCCL"), message);
            });
  }
}
