package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.config.Configuration;
import dev.ucc.config.Range;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Edits the {@code TUNE} values that teams of one shape have, for calls in host memory. Whatever an
 * edit does not name stays as it was, and a transport stays disabled where it is. Not thread-safe.
 */
public final class Retuning {
  private final Map<String, Tune> before = new LinkedHashMap<>();
  private final Map<String, Tune> after = new LinkedHashMap<>();
  private final int teamSize;

  /**
   * Starts from the catalog's settings.
   *
   * @param ranksPerHost the most on any host
   */
  public Retuning(Catalog catalog, int teamSize, int ranksPerHost, int hosts) {
    this.teamSize = teamSize;
    Configuration settings = catalog.configuration().forTeam(teamSize, ranksPerHost, hosts);
    for (Candidate candidate : catalog.candidates()) {
      before.put(candidate.name(), settings.get(candidate.tune()));
    }
    after.putAll(before);
  }

  /** Returns the name of a transport's {@code TUNE}. */
  public static String settingOf(String transport) {
    return Candidate.prefix(transport).concat("TUNE");
  }

  /** Returns the transports' names, and {@code hier}. */
  public List<String> transports() {
    return List.copyOf(before.keySet());
  }

  /**
   * Gives calls an algorithm, where a transport serves them.
   *
   * @param first whether the transport is also put before all others for them
   */
  public void prefer(
      String transport, String algorithm, CollectiveKind kind, Range bytes, boolean first) {
    Tune tune = after.get(transport);
    int number = tune == null ? -1 : tune.algorithms().indexOf(kind, algorithm);
    if (tune == null || number < 0) {
      throw new IllegalArgumentException(transport + " has no " + kind + " named " + algorithm);
    }
    for (Range cell : cells(tune, bytes)) {
      if (score(tune, kind, cell) > 0) {
        if (first) {
          List.copyOf(after.keySet()).forEach(rival -> unforce(rival, kind, cell));
        }
        add(transport, kind, cell, first ? Tune.FORCED : Tune.UNSET, Map.of(kind, number));
      }
    }
  }

  /** Returns by name the settings whose meaning has changed, with their whole new values. */
  public SortedMap<String, String> changed() {
    SortedMap<String, String> changed = new TreeMap<>();
    after.forEach(
        (transport, tune) -> {
          if (!tune.toString().equals(String.valueOf(before.get(transport)))) {
            changed.put(settingOf(transport), tune.toString());
          }
        });
    return changed;
  }

  /** Takes back a score of {@code inf}, which could win a tie. */
  private void unforce(String transport, CollectiveKind kind, Range bytes) {
    Tune tune = tuneOf(transport);
    for (Range cell : cells(tune, bytes)) {
      if (score(tune, kind, cell) == Tune.FORCED) {
        add(transport, kind, cell, Math.clamp(tune.defaultScore(), 1, Tune.FORCED - 1), Map.of());
      }
    }
  }

  private void add(
      String transport,
      CollectiveKind kind,
      Range bytes,
      int score,
      Map<CollectiveKind, Integer> algorithm) {
    Tune tune = tuneOf(transport);
    List<Tune.Token> tokens = new ArrayList<>(tune.tokens());
    tokens.add(
        new Tune.Token(
            List.of(kind),
            List.of(bytes),
            List.of(MemoryType.HOST),
            List.of(Range.ALL_COUNTS),
            score,
            algorithm));
    after.put(transport, new Tune(tune.defaultScore(), tune.algorithms(), tokens));
  }

  private Tune tuneOf(String transport) {
    return Objects.requireNonNull(after.get(transport));
  }

  private int score(Tune tune, CollectiveKind kind, Range cell) {
    return tune.at(kind, MemoryType.HOST, teamSize, cell.first()).score();
  }

  /** Cuts sizes into ranges within which the verdict does not change. */
  private static List<Range> cells(Tune tune, Range bytes) {
    return tune.sizeCells().stream()
        .filter(cell -> cell.first() <= bytes.last() && bytes.first() <= cell.last())
        .map(
            cell ->
                new Range(
                    Math.max(cell.first(), bytes.first()), Math.min(cell.last(), bytes.last())))
        .toList();
  }
}
