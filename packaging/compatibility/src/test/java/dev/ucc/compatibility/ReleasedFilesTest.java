package dev.ucc.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.CollectiveKind;
import dev.ucc.ConfigException;
import dev.ucc.MemoryType;
import dev.ucc.algorithm.Algorithms;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.config.Sources;
import dev.ucc.core.selection.Catalog;
import dev.ucc.managed.Lighthouse;
import dev.ucc.managed.Manager;
import dev.ucc.tools.Parsers;
import dev.ucc.tools.hosts.HostLists;
import dev.ucc.tools.hosts.RankPlacement;
import dev.ucc.training.DataParallel;
import dev.ucc.training.EpochSampler;
import dev.ucc.training.Samples;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Files and command lines that were written for a release still mean the same. */
class ReleasedFilesTest {
  private static final Path FIRST = Path.of("released/0.1.0");

  private static final Path SECOND = Path.of("released/0.2.0");

  private static Catalog open(String file) {
    Map<String, String> named = Map.of("UCC_CONFIG_FILE", FIRST.resolve(file).toString());
    Catalog catalog =
        Catalog.load(
            new Sources(named, Map.of(), Map.of()),
            List.of(),
            Algorithms.SHARED,
            Algorithms.HIERARCHICAL);
    assertEquals(List.of(), catalog.configuration().warnings());
    return catalog;
  }

  @Test
  void settingsKeepTheirValues() {
    Configuration top = open("ucc.conf").configuration();
    assertEquals(Duration.ofSeconds(90), top.get(CoreSettings.TIMEOUT));
    assertEquals(ChronoUnit.FOREVER.getDuration(), top.get(CoreSettings.WARN_AFTER));
    assertEquals(3L << 19, top.get(CoreSettings.SEND_AHEAD));
    assertEquals(Level.DEBUG, top.get(CoreSettings.COLL_TRACE));
    assertEquals("rack 1 # left", top.get(CoreSettings.HOST_ID));
    assertEquals(Duration.ofMillis(500), top.forTeam(4, 1, 4).get(CoreSettings.TIMEOUT));
    assertEquals(Duration.ofHours(2), top.forTeam(64, 8, 8).get(CoreSettings.TIMEOUT));
    assertEquals(Duration.ofSeconds(90), top.forTeam(4, 2, 2).get(CoreSettings.TIMEOUT));
  }

  @ParameterizedTest
  @CsvSource({
    "2, 1, allreduce, 64, tcp/ring",
    "2, 1, allreduce, 8192, tcp/recursive_doubling",
    "2, 1, broadcast, 64, tcp/chain",
    "4, 4, allreduce, 8192, tcp/ring"
  })
  void tuningKeepsItsEffect(int ranks, int hosts, String collective, long bytes, String way) {
    CollectiveKind kind = CollectiveKind.named(collective).orElseThrow();
    assertEquals(
        List.of(way),
        open("ucc.conf").selector(ranks, ranks / hosts, hosts).table(Map.of()).stream()
            .filter(row -> row.kind().equals(kind) && row.memoryType().equals(MemoryType.HOST))
            .filter(row -> row.bytes().contains(bytes))
            .map(row -> row.choice().way() + "/" + row.choice().algorithmName())
            .toList());
  }

  @Test
  void aFileInUtf16SaysHowToSaveIt() {
    String message = assertThrows(ConfigException.class, () -> open("windows.conf")).getMessage();
    assertTrue(message.contains("windows.conf") && message.endsWith("save it as UTF-8"), message);
  }

  @ParameterizedTest
  @CsvSource({
    "open-mpi.hosts, a a b b b me@c you@fd00::6",
    "mpich.hosts, a a b fd00::5 fd00::5 me@10.0.0.1",
    "pbs.hosts, a a a b"
  })
  void aHostFilePlacesRanksAsBefore(String file, String expected) {
    var hosts = HostLists.read(List.of(), FIRST.resolve(file).toString(), List::of);
    int slots = hosts.stream().mapToInt(host -> host.slots()).sum();
    assertEquals(
        expected,
        RankPlacement.of(hosts, slots, false).hostOfRank().stream()
            .map(host -> host.name())
            .collect(joining(" ")));
  }

  @Test
  void aCheckpointLoads(@TempDir Path folder) throws IOException {
    String name = "step-0000000003.checkpoint";
    Files.copy(SECOND.resolve(name), folder.resolve(name));
    List<String> loaded = new ArrayList<>();
    try (Manager manager =
        Manager.builder()
            .state(_ -> {}, in -> loaded.add(new String(in.readAllBytes(), UTF_8)))
            .checkpoints(folder, 1)
            .build()) {
      assertEquals(List.of(3L, List.of("three steps")), List.of(manager.currentStep(), loaded));
    }
  }

  /** The file is that of two members which were killed after three steps. */
  @Test
  void aLighthouseGoesOnFromItsFile(@TempDir Path folder) throws IOException {
    InetSocketAddress address;
    try (Lighthouse first = Lighthouse.builder("sample").start()) {
      address = first.address();
    }
    String name = "lighthouse-%s-43d601edf3b4";
    Files.copy(
        SECOND.resolve(name.formatted(29510)), folder.resolve(name.formatted(address.getPort())));
    try (Lighthouse lighthouse =
        Lighthouse.builder("sample").address(address).stateDirectory(folder).start()) {
      assertEquals(3, lighthouse.status().step());
    }
  }

  static Stream<String> commands() throws IOException {
    return Files.readAllLines(FIRST.resolve("commands.txt")).stream()
        .filter(line -> !line.startsWith("#"));
  }

  @ParameterizedTest
  @MethodSource("commands")
  void aCommandLineParses(String line) {
    String[] words = line.split(" ", -1);
    String[] arguments = Arrays.copyOfRange(words, 1, words.length);
    assertDoesNotThrow(() -> Parsers.all().get(words[0]).get().parseArgs(arguments));
  }

  /** The state is of one parameter, after three batches of the sampler. */
  @Test
  void dataParallelTrainingResumesWithTheSameBatches(@TempDir Path folder) throws IOException {
    String name = "step-0000000003.checkpoint";
    Files.copy(SECOND.resolve("training").resolve(name), folder.resolve(name));
    float[] weights = new float[2];
    try (DataParallel training =
        DataParallel.builder()
            .parameter("w", Buffer.of(weights), Buffer.of(new float[2]))
            .sampler(EpochSampler.shuffled(10, 5, 1))
            .build(Manager.builder().checkpoints(folder, 1))) {
      assertArrayEquals(new float[] {3, -6}, weights);
      training.startStep();
      Samples batch = training.nextBatch();
      assertEquals(
          List.of(2, 8, 4, 9, 1), IntStream.range(0, batch.size()).mapToObj(batch::get).toList());
    }
  }
}
