package dev.ucc.tools.perf;

import static dev.ucc.CollectiveKind.ALLREDUCE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.config.Range;
import dev.ucc.core.context.Startup;
import dev.ucc.core.selection.Catalog;
import dev.ucc.core.selection.Retuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From given times to a file that takes effect. No test here depends on a real speed. */
class TuningTest {
  private static final String HEADING = "[team_size=2 ppn=2 nnodes=1]";

  @TempDir Path folder;

  @Test
  void aGainIsClearOnlyIfItIsLargeAndSteady() {
    double[] present = {10, 10, 10, 10, 10};
    assertTrue(Gain.of(present, new double[] {8, 8, 30, 8, 8}).clear());
    assertFalse(Gain.of(present, new double[] {8, 11, 30, 8, 8}).clear());
    assertFalse(Gain.of(present, new double[] {9.5, 9.5, 9.5, 9.5, 9.5}).clear());
    assertFalse(Gain.of(new double[] {90, 90, 10, 90, 90}, present).clear());
    assertFalse(new Gain(9, true, false).confirmedBy(new Gain(1.05, false, false)).clear());
  }

  @Test
  void rangesDoNotFlicker() {
    assertEquals(List.of(), stretches("0.5 3 0.5 1.05 1.05"), "a lone size");
    assertEquals(List.of(), stretches("1.11 1.11 1 1 1"), "too little gain");
    assertEquals(List.of(new SizeRange(0, 0, 4)), stretches("1.5 1.5 0.97 1.5 1.5"), "a dip");
    assertEquals(List.of(new SizeRange(0, 1, 4)), stretches("0.7 1.5 = = ="), "a moved threshold");
    assertEquals(
        List.of(new SizeRange(0, 0, 4)),
        stretches("1.5 1.4 1.5 1.4 1.5", "1.4 1.5 1.4 1.5 1.4"),
        "two that are level");
    assertEquals(
        List.of(new SizeRange(0, 0, 1), new SizeRange(1, 2, 4)),
        stretches("2 2 1 0.5 0.5", "0.5 1 2 2 2"));
  }

  @Test
  void aRangeGoesBeyondTheMeasuredSizesOnlyAtTheExtremes() {
    List<Long> wide = List.of(64L, 1024L, 4096L, 16L << 20);
    assertEquals("0-2k", new SizeRange(0, 0, 1).bytes(wide).toBytesString());
    assertEquals("2049-inf", new SizeRange(0, 2, 3).bytes(wide).toBytesString());
    List<Long> narrow = List.of(1000L, 1001L, 2000L);
    assertEquals(new Range(1000, 1000), new SizeRange(0, 0, 0).bytes(narrow));
    assertEquals(new Range(1001, 2000), new SizeRange(0, 1, 2).bytes(narrow));
  }

  @Test
  void theFileTakesEffectAndKeepsWhatTheUserHad() throws IOException {
    String old =
        """
        UCC_TL_SHM_TUNE = allreduce:inf#bcast:0   # café\r
        [nnodes=1, team_size=2, ppn=2]\r
        UCC_TL_TCP_TUNE = allreduce:8k-16k:0#bcast:@chain""";
    Path real = Files.writeString(folder.resolve("real.conf"), old);
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    Path file = Files.createSymbolicLink(folder.resolve("ucc.conf"), real);
    Files.writeString(folder.resolve("real.conf.1.bak"), "an older one");
    tune(file, new Range(1024, 4096));
    tune(file, new Range(4097, 65536));

    assertEquals("shm", served(file, 2, allreduce(1020)).split("/", -1)[1]);
    assertEquals("allreduce/tcp/ring", served(file, 2, allreduce(1024)));
    assertEquals("allreduce/tcp/ring", served(file, 2, allreduce(65536)));
    assertEquals("shm", served(file, 2, allreduce(8192)).split("/", -1)[1], "disabled by the user");
    assertEquals("shm", served(file, 3, allreduce(1024)).split("/", -1)[1], "another shape");
    assertEquals(
        "broadcast/tcp/chain",
        served(file, 2, () -> Collective.broadcast(Buffer.of(new int[1]), 0)));
    assertEquals(List.of(), catalog(file).configuration().warnings());
    assertTrue(Files.isSymbolicLink(file) && Files.readString(file).contains("# café\n"));
    assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(real)));
    assertEquals("an older one", Files.readString(folder.resolve("real.conf.1.bak")));
    assertEquals(old, Files.readString(folder.resolve("real.conf.2.bak")));
  }

  @Test
  void anEditDuringTheMeasurementIsNotLost() throws IOException {
    Path file = folder.resolve("ucc.conf");
    TunedFile made = new TunedFile(file, Optional.empty());
    Files.writeString(file, "UCC_TIMEOUT = 1m");
    TunedFile edited = new TunedFile(file, Optional.of(file));
    Files.writeString(file, "UCC_TIMEOUT = 2m");
    for (TunedFile tuned : List.of(made, edited)) {
      assertThrows(IOException.class, () -> tuned.write(List.of(HEADING, "UCC_TL_TCP_TUNE = 5")));
    }
    assertEquals("UCC_TIMEOUT = 2m", Files.readString(file));
  }

  @Test
  void anAlgorithmWithAWrongResultEndsTheTuning() {
    Experiment experiment =
        Experiment.parse(
            List.of("allreduce", "64", "int32", "sum", "heap", "blocking", "0", "1", "false"));
    Ucc.runLocal(
        2,
        world -> {
          var builder = Ucc.builder().join(world.rank(), 2, world::allgatherBytes);
          builder
              .set("UCC_TL_TCP_TUNE", "allreduce:inf:@ring")
              .set("UCC_TL_TCP_IFACE", "127.0.0.0/8");
          try (var context = builder.build();
              Workload workload = new Workload(experiment, world)) {
            var entrant =
                new AlgorithmTimes.Entrant("tcp/ring", WorkloadTest.faulty(context.world()));
            AlgorithmTimes heat = new AlgorithmTimes(experiment, workload, 16);
            String message =
                assertThrows(UccException.class, () -> heat.run(world, List.of(entrant), 1))
                    .getMessage();
            assertTrue(message.contains("by tcp/ring gave a wrong result"), message);
          }
        });
  }

  /** Takes each algorithm's speed-ups by size, with {@code =} where it is the present choice. */
  private static List<SizeRange> stretches(String... algorithms) {
    Gain[][] gains = new Gain[algorithms.length][];
    Arrays.setAll(
        gains,
        i ->
            Arrays.stream(algorithms[i].split(" ", -1)).map(TuningTest::gain).toArray(Gain[]::new));
    return SizeRange.best(gains, gains[0].length, 2);
  }

  private static Gain gain(String word) {
    return word.equals("=")
        ? Gain.PRESENT
        : Gain.of(new double[] {Double.parseDouble(word)}, new double[] {1});
  }

  private static void tune(Path file, Range bytes) throws IOException {
    Retuning retuning = new Retuning(catalog(file), 2, 2, 1);
    retuning.prefer("tcp", "ring", ALLREDUCE, bytes, true);
    List<String> section = new ArrayList<>(List.of(HEADING, "# why"));
    retuning.changed().forEach((name, value) -> section.add(name + " = " + value));
    new TunedFile(file, Optional.of(file)).write(section);
  }

  private static Catalog catalog(Path file) {
    return Startup.catalog(Map.of("UCC_CONFIG_FILE", file.toString()), List.of());
  }

  private static Supplier<Collective> allreduce(int bytes) {
    return () -> Collective.allreduce(Buffer.of(new byte[bytes]), ReduceOp.SUM);
  }

  private static String served(Path file, int ranks, Supplier<Collective> collective) {
    return Ucc.builder()
        .set("UCC_CONFIG_FILE", file.toString())
        .callLocal(
            ranks,
            team -> {
              team.run(collective.get());
              return String.join(" ", team.context().statistics().callsByAlgorithm().keySet());
            })
        .getFirst();
  }
}
