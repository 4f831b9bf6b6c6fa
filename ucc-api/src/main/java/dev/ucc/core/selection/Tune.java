package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.config.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** The value of a {@code UCC_TL_<NAME>_TUNE}: a transport's score and algorithm for every call. */
record Tune(int defaultScore, AlgorithmList algorithms, List<Token> tokens) {
  /** Stands for a score or an algorithm that is not given. */
  static final int UNSET = -1;

  /** The score that is written {@code inf}. */
  static final int FORCED = Integer.MAX_VALUE;

  /**
   * The calls that a token is about, and what it gives them.
   *
   * @param algorithms the algorithm's number for each collective that has the one named
   */
  record Token(
      List<CollectiveKind> kinds,
      List<Range> sizes,
      List<MemoryType> memoryTypes,
      List<Range> teamSizes,
      int score,
      Map<CollectiveKind, Integer> algorithms) {}

  /** A score, and an algorithm's number or {@link #UNSET}. */
  record Verdict(int score, int algorithm) {}

  /** Applies the tokens in order. Each overrides only what it gives. */
  Verdict at(CollectiveKind kind, MemoryType memoryType, long teamSize, long bytes) {
    int score = defaultScore;
    int algorithm = UNSET;
    for (Token token : tokens) {
      if (token.kinds().contains(kind)
          && token.memoryTypes().contains(memoryType)
          && contains(token.teamSizes(), teamSize)
          && contains(token.sizes(), bytes)) {
        score = token.score() == UNSET ? score : token.score();
        algorithm = token.algorithms().getOrDefault(kind, algorithm);
      }
    }
    return new Verdict(score, algorithm);
  }

  /** Cuts all sizes in bytes into ranges within which the verdict does not change. */
  List<Range> sizeCells() {
    List<Range> ranges = new ArrayList<>();
    for (Token token : tokens) {
      ranges.addAll(token.sizes());
    }
    return cut(Range.ALL_BYTES, ranges);
  }

  /** Cuts all team sizes into ranges within which the verdict does not change. */
  List<Range> teamSizeCells() {
    List<Range> ranges = new ArrayList<>();
    for (Token token : tokens) {
      ranges.addAll(token.teamSizes());
    }
    return cut(Range.ALL_COUNTS, ranges);
  }

  /** Returns a value that means the same, and is the same for all values that do. */
  @Override
  public String toString() {
    return tokens.isEmpty() ? "" : new TuneWriter(this).write();
  }

  /** Cuts a whole range at both ends of each of the others. */
  static List<Range> cut(Range whole, List<Range> ranges) {
    TreeSet<Long> starts = new TreeSet<>(List.of(whole.first()));
    for (Range range : ranges) {
      starts.add(range.first());
      if (range.last() != Range.INFINITY) {
        starts.add(range.last() + 1);
      }
    }
    List<Range> cells = new ArrayList<>();
    for (Long start : starts) {
      Long next = starts.higher(start);
      cells.add(new Range(start, next == null ? whole.last() : next - 1));
    }
    return cells;
  }

  private static boolean contains(List<Range> ranges, long number) {
    for (Range range : ranges) {
      if (range.contains(number)) {
        return true;
      }
    }
    return false;
  }
}
