package dev.ucc.bench.compare;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The command line. */
final class Options {
  static final String HELP =
      """
      Usage: bench/compare [shm] [tcp] [COLLECTIVE:BYTES]... [OPTION]...
             bench/compare report FILE... [--out FOLDER]
             bench/compare start [-n N] [--rounds N]
      Times this library beside Open MPI, UCC, MPICH and Gloo: by default over both transports, on the
      whole grid. It saves the tables, draws the charts and prints Markdown; report does the last two
      from saved tables. start times jobs that only start and end, by default 9 of 4 ranks.
      The peers are installed in $PEERS_HOME (default: ~/.cache/ucc-peers).
        -n, --ranks N   The ranks (default: 2).
        --memory KIND   Our buffers: native, heap or team (default: native).
        --rounds N      Start each contender N times, and keep its best (default: 3).
        --between       Take sizes between the grid's: 200 B, 3 kB, 70 kB, 1 MB and 12 MB.
        --no-flags      Also time ours under plain java, with no JVM flags.
        --peers-only    Leave ours out.
        --out FOLDER    Where tables and charts go (default: target/compare).
      """;

  final Set<String> transports = new LinkedHashSet<>();
  final Set<Cell> cells = new LinkedHashSet<>();
  final List<Path> saved = new ArrayList<>();
  int ranks = 2;
  int rounds = 3;
  String memory = "native";
  boolean starts;
  boolean noFlags;
  boolean peersOnly;
  Path out;
  private boolean between;
  private boolean namesCells;

  Options(Path root, List<String> arguments) {
    out = root.resolve("target/compare");
    Deque<String> words = new ArrayDeque<>();
    arguments.forEach(
        word -> words.addAll(word.startsWith("--") ? List.of(word.split("=", 2)) : List.of(word)));
    if ("report".equals(words.peek())) {
      words.pop();
      readReport(words);
    } else if ("start".equals(words.peek())) {
      words.pop();
      readStart(words);
    } else {
      readMeasurement(words);
    }
  }

  /** Returns what tells this run's files from those of other options. */
  String fileName(String transport) {
    return transport
        + (ranks == 2 ? "" : "-n" + ranks)
        + (memory.equals("native") ? "" : "-" + memory)
        + (between ? "-between" : "")
        + (namesCells ? "-cells" : "")
        + (noFlags ? "-no-flags" : "")
        + (peersOnly ? "-peers" : "");
  }

  String title(String transport) {
    return (transport.equals("shm") ? "Shared memory" : "TCP on loopback")
        + (", " + ranks + " ranks")
        + (memory.equals("native") ? "" : ", " + memory + " buffers");
  }

  private void readReport(Deque<String> words) {
    while (!words.isEmpty()) {
      String word = words.pop();
      if (word.equals("--out")) {
        out = Path.of(value(word, words));
      } else if (word.startsWith("-")) {
        throw new Failure("report takes files and --out, not " + word);
      } else {
        saved.add(Path.of(word));
      }
    }
    if (saved.isEmpty()) {
      throw new Failure("report needs a file of saved results");
    }
  }

  private void readStart(Deque<String> words) {
    starts = true;
    ranks = 4;
    rounds = 9;
    while (!words.isEmpty()) {
      String word = words.pop();
      switch (word) {
        case "-n", "--ranks" -> ranks = count(word, 1, words);
        case "--rounds" -> rounds = count(word, 1, words);
        default -> throw new Failure("start takes -n and --rounds, not " + word);
      }
    }
  }

  private void readMeasurement(Deque<String> words) {
    while (!words.isEmpty()) {
      String word = words.pop();
      switch (word) {
        case "shm", "tcp" -> transports.add(word);
        case "-n", "--ranks" -> ranks = count(word, 2, words);
        case "--rounds" -> rounds = count(word, 1, words);
        case "--memory" -> memory = value(word, words);
        case "--between" -> between = true;
        case "--no-flags" -> noFlags = true;
        case "--peers-only" -> peersOnly = true;
        case "--out" -> out = Path.of(value(word, words));
        default -> {
          if (!word.contains(":")) {
            throw new Failure("'" + word + "' is no transport, cell or option; see --help");
          }
          cells.add(Cell.parse(word));
        }
      }
    }
    if (!List.of("native", "heap", "team").contains(memory)) {
      throw new Failure("--memory takes native, heap or team, not '" + memory + "'");
    } else if (noFlags && peersOnly) {
      throw new Failure("--no-flags times ours, which --peers-only leaves out");
    }
    namesCells = !cells.isEmpty();
    if (between || !namesCells) {
      cells.addAll(Cell.grid(between ? Cell.SIZES_BETWEEN : Cell.SIZES));
    }
    if (transports.isEmpty()) {
      transports.addAll(List.of("shm", "tcp"));
    }
  }

  private static String value(String option, Deque<String> words) {
    if (words.isEmpty()) {
      throw new Failure(option + " needs a value");
    }
    return words.pop();
  }

  private static int count(String option, int least, Deque<String> words) {
    String text = value(option, words);
    if (!text.matches("[0-9]{1,4}") || Integer.parseInt(text) < least) {
      throw new Failure(
          "%s takes a number from %s to 9999, not '%s'".formatted(option, least, text));
    }
    return Integer.parseInt(text);
  }
}
