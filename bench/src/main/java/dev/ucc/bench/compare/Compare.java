package dev.ucc.bench.compare;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code bench/compare} command. */
public final class Compare {
  private Compare() {}

  /** Takes the arguments of {@link Options#HELP}, and the checkout in {@code bench.root}. */
  public static void main(String[] args) throws InterruptedException {
    List<String> arguments = List.of(args);
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    if (arguments.contains("--help") || arguments.contains("-h")) {
      out.print(Options.HELP);
      return;
    }
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> ProcessHandle.current().children().forEach(ProcessHandle::destroy),
                "compare-stop"));
    try {
      run(Path.of(System.getProperty("bench.root", "")), arguments, out);
    } catch (CompareException | IOException e) {
      System.err.println("compare: " + (e instanceof CompareException ? e.getMessage() : e));
      System.exit(1);
    }
  }

  static void run(Path root, List<String> arguments, PrintStream out)
      throws IOException, InterruptedException {
    Options options = new Options(root, arguments);
    OtherLibraries peers = OtherLibraries.of(root);
    switch (options.mode) {
      case START -> out.print(new StartTimes(root, options, peers).run());
      case PROGRAM -> out.print(new SolverTimes(root, options, peers).run());
      case MEASURE, REPORT -> compareCells(root, options, peers, out);
    }
  }

  private static void compareCells(
      Path root, Options options, OtherLibraries peers, PrintStream out)
      throws IOException, InterruptedException {
    Files.createDirectories(options.out);
    Map<String, Results> byName = new LinkedHashMap<>();
    for (Path file : options.saved) {
      if (!Files.isRegularFile(file)) {
        throw new CompareException(file + " is not a file");
      }
      String name = file.getFileName().toString().replaceFirst("\\.[^.]*$", "");
      if (byName.put(name, TextTable.read(name, Files.readAllLines(file))) != null) {
        throw new CompareException(
            "two files are named " + name + ", and so would be their charts");
      }
    }
    for (String transport : options.transports) {
      peers.installMpiDrivers();
      if (options.grid.hasGloo(transport)) {
        peers.installGlooDriver();
      }
    }
    for (String transport : options.transports) {
      String name = options.fileName(transport);
      String table =
          TextTable.write(new TransportComparison(root, options, peers, transport).run());
      out.println(table);
      save(options.out.resolve(name + ".txt"), table);
      // Going by the saved form gives the same report now as later.
      byName.put(name, TextTable.read(name, table.lines().toList()));
    }
    report(byName, options.out, out);
  }

  private static void report(Map<String, Results> byName, Path folder, PrintStream out)
      throws IOException {
    List<Results> compared = new ArrayList<>();
    for (Map.Entry<String, Results> named : byName.entrySet()) {
      Results results = named.getValue();
      if (results.hasOurs()) {
        out.println(Markdown.section(results));
      }
      if (!results.byCall().isEmpty()) {
        save(folder.resolve(named.getKey() + "-latency.svg"), Charts.latency(results).svg());
        save(folder.resolve(named.getKey() + "-bandwidth.svg"), Charts.bandwidth(results).svg());
        if (results.hasOurs()) {
          compared.add(results);
        }
      }
    }
    if (!compared.isEmpty()) {
      save(folder.resolve("speed-up.svg"), Charts.speedUps(compared).svg());
    }
  }

  private static void save(Path file, String text) throws IOException {
    Files.writeString(file, text);
    System.err.println("compare: wrote " + file);
  }
}
