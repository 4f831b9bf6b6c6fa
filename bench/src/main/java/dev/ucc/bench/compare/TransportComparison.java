package dev.ucc.bench.compare;

import static dev.ucc.bench.compare.Processes.command;
import static dev.ucc.bench.compare.Processes.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Measures over one transport: each round starts every contender afresh, in turn. */
record TransportComparison(Path root, Options options, OtherLibraries peers, String transport) {
  Results run() throws IOException, InterruptedException {
    List<Cell> cells = List.copyOf(options.cells);
    Map<String, List<Map<Cell, Double>>> rounds = new LinkedHashMap<>();
    Path scratch = Files.createTempDirectory("ucc-compare");
    try {
      Map<String, List<String>> commands = commands(scratch);
      for (int round = 1; round <= options.rounds; round++) {
        System.err.println("compare: " + transport + ", round " + round + " of " + options.rounds);
        if (options.grid.hasGloo(transport)) {
          rounds.computeIfAbsent("gloo", _ -> new ArrayList<>()).add(gloo(scratch, cells));
        }
        runRound(commands, cells)
            .forEach(
                (name, times) -> rounds.computeIfAbsent(name, _ -> new ArrayList<>()).add(times));
      }
    } finally {
      Processes.remove(scratch);
    }
    return Results.of(options.title(transport), cells, rounds);
  }

  /** Returns each contender's times. The contenders take turns at each job. */
  private Map<String, Map<Cell, Double>> runRound(
      Map<String, List<String>> commands, List<Cell> cells)
      throws IOException, InterruptedException {
    Map<String, Map<Cell, Double>> round = new LinkedHashMap<>();
    for (List<String> job : options.grid.jobs(cells, transport, options.ranks)) {
      for (Map.Entry<String, List<String>> contender : commands.entrySet()) {
        Map<Cell, Double> times = times(output(command(contender.getValue(), job)));
        round.computeIfAbsent(contender.getKey(), _ -> new HashMap<>()).putAll(times);
      }
    }
    round.forEach(
        (name, times) -> {
          if (!times.keySet().containsAll(cells)) {
            throw new CompareException(name + " timed only " + times.keySet());
          }
        });
    return round;
  }

  /** Reads a driver's lines of {@code call,bytes,microseconds}, and passes over any other. */
  static Map<Cell, Double> times(String output) {
    Map<Cell, Double> times = new HashMap<>();
    for (String line : output.lines().toList()) {
      if (line.matches("[a-z_]+,[0-9]+,[0-9]+\\.[0-9]+")) {
        String[] parts = line.split(",", -1);
        times.put(new Cell(parts[0], Long.parseLong(parts[1])), Double.parseDouble(parts[2]));
      }
    }
    return times;
  }

  private Map<String, List<String>> commands(Path scratch)
      throws IOException, InterruptedException {
    Map<String, List<String>> commands = peers.mpiCommands(transport, options.ranks);
    if (options.peersOnly) {
      return commands;
    }
    // This also builds the library, before anything is timed.
    String library = output(command(root.resolve("bin/ucc"), "classpath")).strip();
    Path driver = root.resolve("bench/UccDriver.java");
    List<String> uccrun =
        command(peers.ourEnvironment(transport), root.resolve("bin/uccrun"), "-n", options.ranks);
    commands.put(Results.OURS, command(uccrun, driver, options.memory));
    if (options.noFlags) {
      Path bin = Path.of(System.getProperty("java.home"), "bin");
      output(command(bin.resolve("javac"), "-cp", library, "-d", scratch, driver));
      List<String> java = command(bin.resolve("java"), "-cp", library + ":" + scratch);
      commands.put(Results.NO_FLAGS, command(uccrun, java, "UccDriver", options.memory));
    }
    return commands;
  }

  private Map<Cell, Double> gloo(Path scratch, List<Cell> cells)
      throws IOException, InterruptedException {
    Path store = Files.createTempDirectory(scratch, "store");
    List<List<String>> group = new ArrayList<>();
    for (int rank = 0; rank < options.ranks; rank++) {
      group.add(command(peers.glooDriver(), rank, options.ranks, store, cells));
    }
    return times(Processes.outputOfGroup(group));
  }
}
