package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.config.Range;
import dev.ucc.config.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.LongFunction;

/**
 * Writes a {@link Tune} from its verdicts alone, as tokens that do not overlap. So ranks that wrote
 * the same thing in different words, or in another order, are seen to agree.
 */
final class TuneWriter {
  /** Neighbouring cells that have the same value. */
  private record Run<T>(Range range, T value) {}

  private final Tune tune;
  private final List<Range> sizeCells;
  private final List<Range> teamSizeCells;

  TuneWriter(Tune tune) {
    this.tune = tune;
    this.sizeCells = tune.sizeCells();
    this.teamSizeCells = tune.teamSizeCells();
  }

  String write() {
    Map<String, Map<MemoryType, List<String>>> kindsByTail = new LinkedHashMap<>();
    for (CollectiveKind kind : CollectiveKind.all()) {
      for (MemoryType memoryType : MemoryType.all()) {
        for (String tail : tails(kind, memoryType)) {
          kindsByTail
              .computeIfAbsent(tail, _ -> new LinkedHashMap<>())
              .computeIfAbsent(memoryType, _ -> new ArrayList<>())
              .add(kind.name());
        }
      }
    }
    StringJoiner tokens = new StringJoiner("#");
    kindsByTail.forEach(
        (tail, kinds) -> {
          if (kinds.size() == MemoryType.all().size()
              && new HashSet<>(kinds.values()).size() == 1) {
            tokens.add(token(kinds.values().iterator().next(), tail));
          } else {
            kinds.forEach((memoryType, names) -> tokens.add(token(names, memoryType + ":" + tail)));
          }
        });
    return tokens.toString();
  }

  private static String token(List<String> kinds, String tail) {
    String head = kinds.size() == CollectiveKind.all().size() ? "" : String.join(",", kinds);
    return String.join(":", Words.split(head + ":" + tail, ":"));
  }

  /** Returns the tokens for one collective and memory type, without those two fields. */
  private List<String> tails(CollectiveKind kind, MemoryType memoryType) {
    List<String> tails = new ArrayList<>();
    for (Run<List<Run<String>>> teams :
        runs(
            teamSizeCells,
            team ->
                runs(sizeCells, bytes -> effect(kind, tune.at(kind, memoryType, team, bytes))))) {
      String teamSizes = teams.range().covers(Range.ALL_COUNTS) ? "" : "[" + teams.range() + "]";
      for (Run<String> sizes : teams.value()) {
        if (!sizes.value().isEmpty()) {
          String bytes = sizes.range().covers(Range.ALL_BYTES) ? "" : sizes.range().toBytesString();
          tails.add(bytes + ":" + teamSizes + sizes.value());
        }
      }
    }
    return tails;
  }

  /** Returns the fields by which a verdict differs from the default, each after a colon. */
  private String effect(CollectiveKind kind, Tune.Verdict verdict) {
    String score = verdict.score() == Tune.FORCED ? ":inf" : ":" + verdict.score();
    String effect = verdict.score() == tune.defaultScore() ? "" : score;
    if (verdict.algorithm() == Tune.UNSET || verdict.score() == 0) {
      return effect;
    }
    return effect + ":@" + tune.algorithms().names(kind).get(verdict.algorithm());
  }

  private static <T> List<Run<T>> runs(List<Range> cells, LongFunction<T> valueAt) {
    List<Run<T>> runs = new ArrayList<>();
    for (Range cell : cells) {
      T value = valueAt.apply(cell.first());
      boolean continues = !runs.isEmpty() && runs.getLast().value().equals(value);
      long first = continues ? runs.removeLast().range().first() : cell.first();
      runs.add(new Run<>(new Range(first, cell.last()), value));
    }
    return runs;
  }
}
