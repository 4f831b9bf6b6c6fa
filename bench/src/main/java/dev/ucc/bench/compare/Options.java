package dev.ucc.bench.compare;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The command line. */
final class Options {
  enum Mode {
    MEASURE,
    REPORT,
    PROGRAM,
    START
  }

  static final String HELP =
      """
      Usage: bench/compare [shm] [tcp] [ucx] [CALL:BYTES]... [OPTION]...
             bench/compare report FILE... [--out FOLDER]
             bench/compare program [large|small] [--rounds N]
             bench/compare start [-n N] [--rounds N]
      Times this library beside Open MPI, UCC, MPICH and Gloo: by default over shm and tcp, on the
      whole grid. It saves the tables, draws the charts and prints Markdown; report does the last two
      from saved tables. program times a whole solver from launch to exit, by default the large problem
      5 times. start times jobs that only start and end, by default 9 of 4 ranks.
      ucx is beside UCC alone, with both on UCX's tcp.
      The peers are installed in $PEERS_HOME (default: ~/.cache/ucc-peers).
        --grid NAME     collectives: five blocking collectives and a barrier (the default).
                        calls: messages, posted calls and the other collectives.
                        cold: a job's first calls, with no warming up.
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
  Mode mode = Mode.MEASURE;
  Grid grid = Grid.COLLECTIVES;
  SolverTimes.Problem problem = SolverTimes.Problem.LARGE;
  int ranks = 2;
  int rounds = 3;
  String memory = "native";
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
    } else if ("program".equals(words.peek())) {
      words.pop();
      readProgram(words);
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
        + (grid == Grid.COLLECTIVES ? "" : "-" + word(grid))
        + (ranks == 2 ? "" : "-n" + ranks)
        + (memory.equals("native") ? "" : "-" + memory)
        + (between ? "-between" : "")
        + (namesCells ? "-cells" : "")
        + (noFlags ? "-no-flags" : "")
        + (peersOnly ? "-peers" : "");
  }

  String title(String transport) {
    return switch (transport) {
          case "shm" -> "Shared memory";
          case "tcp" -> "TCP on loopback";
          default -> "UCX's tcp on loopback";
        }
        + (", " + ranks + " ranks")
        + switch (grid) {
          case COLLECTIVES -> "";
          case CALLS -> ", other calls";
          case COLD -> ", first calls";
        }
        + (memory.equals("native") ? "" : ", " + memory + " buffers");
  }

  private void readReport(Deque<String> words) {
    mode = Mode.REPORT;
    while (!words.isEmpty()) {
      String word = words.pop();
      if (word.equals("--out")) {
        out = Path.of(value(word, words));
      } else if (word.startsWith("-")) {
        throw new CompareException("report takes files and --out, not " + word);
      } else {
        saved.add(Path.of(word));
      }
    }
    if (saved.isEmpty()) {
      throw new CompareException("report needs a file of saved results");
    }
  }

  private void readProgram(Deque<String> words) {
    mode = Mode.PROGRAM;
    rounds = 5;
    boolean namesProblem = false;
    while (!words.isEmpty()) {
      String word = words.pop();
      if (word.equals("--rounds")) {
        rounds = count(word, 1, words);
      } else if (word.startsWith("-") || namesProblem) {
        throw new CompareException("program takes one problem and --rounds, not " + word);
      } else {
        problem = choice("program", word, SolverTimes.Problem.values());
        namesProblem = true;
      }
    }
  }

  private void readStart(Deque<String> words) {
    mode = Mode.START;
    ranks = 4;
    rounds = 9;
    while (!words.isEmpty()) {
      String word = words.pop();
      switch (word) {
        case "-n", "--ranks" -> ranks = count(word, 1, words);
        case "--rounds" -> rounds = count(word, 1, words);
        default -> throw new CompareException("start takes -n and --rounds, not " + word);
      }
    }
  }

  private void readMeasurement(Deque<String> words) {
    while (!words.isEmpty()) {
      String word = words.pop();
      switch (word) {
        case "shm", "tcp", "ucx" -> transports.add(word);
        case "-n", "--ranks" -> ranks = count(word, 2, words);
        case "--rounds" -> rounds = count(word, 1, words);
        case "--grid" -> grid = choice(word, value(word, words), Grid.values());
        case "--memory" -> memory = value(word, words);
        case "--between" -> between = true;
        case "--no-flags" -> noFlags = true;
        case "--peers-only" -> peersOnly = true;
        case "--out" -> out = Path.of(value(word, words));
        default -> {
          if (!word.contains(":")) {
            throw new CompareException(
                "'" + word + "' is no transport, cell or option; see --help");
          }
          cells.add(Cell.parse(word));
        }
      }
    }
    if (!List.of("native", "heap", "team").contains(memory)) {
      throw new CompareException("--memory takes native, heap or team, not '" + memory + "'");
    } else if (noFlags && peersOnly) {
      throw new CompareException("--no-flags times ours, which --peers-only leaves out");
    } else if (between && grid != Grid.COLLECTIVES) {
      throw new CompareException("--between goes with --grid collectives, not " + word(grid));
    }
    namesCells = !cells.isEmpty();
    if (between || !namesCells) {
      cells.addAll(between ? Grid.between() : grid.cells());
    }
    if (transports.isEmpty()) {
      transports.addAll(List.of("shm", "tcp"));
    }
  }

  private static String value(String option, Deque<String> words) {
    if (words.isEmpty()) {
      throw new CompareException(option + " needs a value");
    }
    return words.pop();
  }

  private static <E extends Enum<E>> E choice(String option, String text, E[] choices) {
    List<String> words = Stream.of(choices).map(Options::word).toList();
    if (!words.contains(text)) {
      throw new CompareException(
          "%s takes %s or %s, not '%s'"
              .formatted(
                  option,
                  String.join(", ", words.subList(0, words.size() - 1)),
                  words.getLast(),
                  text));
    }
    return choices[words.indexOf(text)];
  }

  /** Returns a choice as the command line has it. */
  static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }

  private static int count(String option, int least, Deque<String> words) {
    String text = value(option, words);
    if (!text.matches("[0-9]{1,4}") || Integer.parseInt(text) < least) {
      throw new CompareException(
          "%s takes a number from %s to 9999, not '%s'".formatted(option, least, text));
    }
    return Integer.parseInt(text);
  }
}
