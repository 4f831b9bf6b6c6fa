package dev.ucc.tools.perf;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.Setting;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * What to measure.
 *
 * @param sizes the bytes of the larger buffer, as asked for
 * @param iterations the timed calls for each size, or 0 to let the clock decide
 */
public record Experiment(
    CollectiveKind kind,
    List<Long> sizes,
    DataType type,
    ReduceOp op,
    Memory memory,
    Mode mode,
    int root,
    int iterations,
    boolean csv) {
  /** Sizes are written as in settings. */
  private static final Setting<Long> SIZE =
      Setting.ofBytes("UCC_PERF_SIZE", "4", "A size to measure.", 0, 1L << 40);

  /**
   * Reads one word for each component, in their order.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static Experiment parse(List<String> words) {
    if (!words.get(6).matches("[0-9]{1,9}")) {
      throw new IllegalArgumentException("--root takes a rank, not '" + words.get(6) + "'");
    }
    return new Experiment(
        CollectiveKind.named(words.get(0))
            .orElseThrow(() -> unknown("collective", words.get(0), CollectiveKind.all())),
        parseSizes(words.get(1)),
        named("type", words.get(2), DataType.builtIn()),
        named("operator", words.get(3), ReduceOp.builtIn()),
        named("kind of memory", words.get(4), List.of(Memory.values())),
        named("mode", words.get(5), List.of(Mode.values())),
        Integer.parseInt(words.get(6)),
        Integer.parseInt(words.get(7)),
        Boolean.parseBoolean(words.get(8)));
  }

  /** Throws an {@link IllegalArgumentException} if a team of that size cannot run this. */
  public void check(int ranks) {
    if (root >= ranks) {
      throw new IllegalArgumentException("--root " + root + " is outside a team of " + ranks);
    }
    if (flow().reduces() && !op.supports(type)) {
      throw new IllegalArgumentException(
          "--op %s does not apply to --type %s; it takes %s"
              .formatted(op, type, DataType.builtIn().stream().filter(op::supports).toList()));
    }
    memory.check(bytes(blockCounts(ranks).getLast(), ranks));
  }

  /** Returns the same for another collective. */
  Experiment of(CollectiveKind other) {
    return new Experiment(other, sizes, type, op, memory, mode, root, iterations, csv);
  }

  DataFlow flow() {
    return DataFlow.of(kind);
  }

  /** Returns the elements in one rank's block for each size: rounded down, but not to nothing. */
  SortedSet<Long> blockCounts(int ranks) {
    SortedSet<Long> counts = new TreeSet<>();
    for (long size : sizes) {
      counts.add(size == 0 || flow() == DataFlow.SIGNAL ? 0 : Math.max(1, size / bytes(1, ranks)));
    }
    return counts;
  }

  /** Returns the bytes of the larger buffer. */
  long bytes(long blockCount, int ranks) {
    return blockCount
        * type.byteSize()
        * Math.max(flow().sourceBlocks(ranks), flow().destinationBlocks(ranks));
  }

  private static List<Long> parseSizes(String text) {
    SortedSet<Long> sizes = new TreeSet<>();
    for (String range : text.split(",", -1)) {
      String[] ends = range.split("[-:]", 2);
      long first = parseSize(ends[0], text);
      long last = parseSize(ends[ends.length - 1], text);
      if (first > last) {
        throw new IllegalArgumentException("--sizes: the range " + range + " does not rise");
      }
      for (long size = first; size < last; size = Math.max(1, 2 * size)) {
        sizes.add(size);
      }
      sizes.add(last);
    }
    return List.copyOf(sizes);
  }

  private static long parseSize(String size, String all) {
    try {
      return SIZE.parse(size);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "--sizes takes sizes up to 1t and ranges, as in 8,1k-64m, not '" + all + "'", e);
    }
  }

  private static <T> T named(String what, String name, List<T> all) {
    return all.stream()
        .filter(each -> each.toString().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> unknown(what, name, all));
  }

  private static IllegalArgumentException unknown(String what, String name, List<?> all) {
    return new IllegalArgumentException(
        "there is no " + what + " '" + name + "'; choose from " + all);
  }
}
