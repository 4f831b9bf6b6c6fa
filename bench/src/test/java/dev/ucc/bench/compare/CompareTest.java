package dev.ucc.bench.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareTest {
  private static final String SAVED =
      """
      # Tom & <Jerry>
      microseconds                     gloo    openmpi       ours   our slowest  speed-up
      barrier:0                       70.83       0.29       0.23          0.52      1.23
      allreduce:64                   248.32      10.00      20.00         37.66      0.50
      allreduce:16384               3000.00    6000.00    1500.00       4500.00      2.00
      reduce_scatter:16384                -      40.00      10.00         10.00      4.00
      speed-up over the best peer: geomean 1.49 worst 0.50 at allreduce:64
      """;

  @TempDir Path folder;

  @Test
  void eachContenderKeepsItsBestRoundAndOnlyPeersSetTheBar() {
    Map<String, List<Map<Cell, Double>>> rounds = new LinkedHashMap<>();
    rounds.put("gloo", List.of(TransportComparison.times("a warning, 1, 2\nallreduce,64,8.000\n")));
    rounds.put("ucc", List.of(round(9, 3), round(10, 2)));
    rounds.put("ours", List.of(round(1, 6), round(3, 4)));
    rounds.put("no-flags", List.of(round(4, 4), round(5, 5)));
    List<Cell> cells = List.of(Cell.parse("allreduce:64"), Cell.parse("reduce_scatter:16384"));
    Results results = Results.of("a title", cells, rounds);
    assertEquals(List.of(8.0, 0.5), results.rows().stream().map(Results.Row::speedUp).toList());
    assertEquals(2, results.mean(), 1e-9);
    assertEquals(0.5, results.shareWithoutFlags().orElseThrow(), 1e-9);
    assertEquals(1.5, results.widestSpread().orElseThrow().startSpread());

    Results read = TextTable.read("file", TextTable.write(results).lines().toList());
    assertEquals(results.rows(), read.rows());
    assertEquals("a title", read.title());
  }

  @Test
  void aSavedTableGivesMarkdownAndWellFormedCharts() throws Exception {
    Path file = Files.writeString(folder.resolve("tcp.txt"), SAVED);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Compare.run(folder, List.of("report", file.toString()), new PrintStream(out, true, UTF_8));
    for (String expected :
        List.of(
            "### Tom & <Jerry>: geometric mean 1.49\n",
            "| | 64 B | 16 KiB |\n",
            "| allreduce | 20.0 (0.50) | 1,500 (2.00) |\n",
            "| reduce-scatter |  | 10.0 (4.00) |\n",
            "A barrier takes 0.23 µs (1.23).",
            "Lost cells, 1 of 4: allreduce of 64 B (0.50).",
            "From 16 KiB to 4 MiB the mean is 2.83.",
            "at most 3.00, at allreduce of 16 KiB. It is over twice as slow in 1 of 2 cells.")) {
      assertTrue(out.toString(UTF_8).contains(expected), out.toString(UTF_8));
    }
    for (String name : List.of("tcp-latency.svg", "tcp-bandwidth.svg", "speed-up.svg")) {
      Path chart = folder.resolve("target/compare").resolve(name);
      var svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(chart.toFile());
      assertTrue(svg.getDocumentElement().getTextContent().contains("Tom & <Jerry>"), name);
      assertFalse(Files.readString(chart).matches("(?s).*(NaN|Infinity).*"), name);
    }
  }

  @Test
  void aDamagedTableNamesItsLine() {
    assertRefused("tcp, line 4: 'ten' is not a number", SAVED.replace("10.00      20", "ten 20"));
    assertRefused("tcp, line 3: expected a cell and 5 numbers", SAVED.replace("70.83", ""));
    assertRefused("tcp, line 9: a second table", SAVED + SAVED);
    assertRefused("tcp has no table", "");
  }

  @Test
  void theDefaultIsTheWholeGridOverBothTransports() {
    Options options = new Options(folder, List.of());
    assertEquals(31, options.cells.size());
    assertEquals(List.of("shm", "tcp"), List.copyOf(options.transports));
    for (String bad : List.of("udp", "-n 1", "--rounds", "--memory=gpu", "scan:4", "report")) {
      assertThrows(
          CompareException.class, () -> new Options(folder, List.of(bad.split(" ", -1))), bad);
    }
  }

  @Test
  void anotherGridHasItsOwnFileAndTitle() {
    Options cold = new Options(folder, List.of("shm", "--grid", "cold"));
    assertEquals(Grid.COLD.cells(), List.copyOf(cold.cells));
    assertEquals("shm-cold", cold.fileName("shm"));
    assertEquals("Shared memory, 2 ranks, first calls", cold.title("shm"));
    Options one = new Options(folder, List.of("--grid=calls", "halo:8"));
    assertEquals(List.of(new Cell("halo", 8)), List.copyOf(one.cells));
    assertEquals("tcp-calls-cells", one.fileName("tcp"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      --grid warm           | --grid takes collectives, calls or cold, not 'warm'
      --grid                | --grid needs a value
      --grid cold --between | --between goes with --grid collectives, not cold
      program huge          | program takes large or small, not 'huge'
      program large small   | program takes one problem and --rounds, not small
      program -n 4          | program takes one problem and --rounds, not -n
      program --rounds 0    | --rounds takes a number from 1 to 9999, not '0'
      """)
  void badArgumentsAreNamed(String arguments, String message) {
    List<String> words = List.of(arguments.split(" ", -1));
    assertEquals(
        message,
        assertThrows(CompareException.class, () -> new Options(folder, words)).getMessage());
  }

  @Test
  void everyCallHasItsOwnPenAndTheLegendFits() {
    List<Cell> cells = Cell.CALLS.stream().map(call -> new Cell(call, 64)).toList();
    List<Map<Cell, Double>> times = List.of(cells.stream().collect(toMap(cell -> cell, _ -> 1.0)));
    Figure figure =
        Charts.speedUps(List.of(Results.of("all", cells, Map.of("ucc", times, "ours", times))));
    assertEquals(
        cells.size(),
        figure.panels().getFirst().series().stream()
            .map(series -> series.pen().colour() + series.pen().dashes())
            .distinct()
            .count());
    assertTrue(figure.svg().contains("<path d='M8 59h30'"), "the legend has a second line");
  }

  @Test
  void aChangedSourceGetsAnotherBinary() throws Exception {
    OtherLibraries peers = new OtherLibraries(folder, folder.resolve("home"));
    Files.writeString(folder.resolve("timing.h"), "one");
    Path first = peers.glooDriver();
    assertEquals(first, peers.glooDriver());
    Files.writeString(folder.resolve("timing.h"), "two");
    assertNotEquals(first, peers.glooDriver());
  }

  private static Map<Cell, Double> round(double small, double large) {
    return Map.of(new Cell("allreduce", 64), small, new Cell("reduce_scatter", 16384), large);
  }

  private static void assertRefused(String start, String table) {
    String message =
        assertThrows(CompareException.class, () -> TextTable.read("tcp", table.lines().toList()))
            .getMessage();
    assertTrue(message.startsWith(start), message);
  }
}
