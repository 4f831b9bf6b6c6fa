package dev.ucc.tools.perf;

import static java.util.stream.Collectors.joining;

import dev.ucc.CollectiveKind;
import dev.ucc.ConfigException;
import dev.ucc.Context;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.config.Configuration;
import dev.ucc.config.Range;
import dev.ucc.core.context.Startup;
import dev.ucc.core.selection.Catalog;
import dev.ucc.core.selection.Retuning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Finds where another algorithm or transport clearly beats the present choice, for teams shaped
 * like the world. Settings are fixed for a context, so each algorithm gets a context of its own.
 * Every rank runs this, and comes to the same settings.
 */
final class Tuner {
  /**
   * The very first calls also wait for the JIT compiler, and an algorithm's for its share of it.
   */
  private static final long FIRST_WARM_UP_NANOS = 400_000_000;

  private static final long NEW_CODE_WARM_UP_NANOS = 100_000_000;
  private static final long WARM_UP_NANOS = 10_000_000;

  /** Selection sees no size in these, so one choice must do for all. */
  private static final Set<CollectiveKind> WITHOUT_AGREED_SIZE =
      Set.of(CollectiveKind.ALLTOALLV, CollectiveKind.GATHERV, CollectiveKind.SCATTERV);

  private record Way(String transport, String algorithm) {
    @Override
    public String toString() {
      return transport + "/" + algorithm;
    }
  }

  private final Team world;
  private final Catalog catalog = Startup.catalog(Map.of(), List.of());
  private final Map<String, String> unusable = catalog.unusableHere();
  private final int ranksPerHost;
  private final int hosts;
  private final Retuning result;
  private final List<String> changes = new ArrayList<>();
  private boolean warm;

  Tuner(Team world) {
    this.world = world;
    try (Team host = world.splitByHost()) {
      ranksPerHost = (int) world.allreduce(host.size(), ReduceOp.MAX);
      hosts = (int) world.allreduce(host.rank() == 0 ? 1 : 0, ReduceOp.SUM);
    }
    result = asItIs();
    refuseOverrides();
  }

  /** Returns the heading of the section for this shape. */
  String heading() {
    return "[team_size=%s ppn=%s nnodes=%s]".formatted(world.size(), ranksPerHost, hosts);
  }

  /** Returns the section's lines below its heading: none if nothing has changed. */
  List<String> section() {
    List<String> lines = new ArrayList<>();
    changes.forEach(change -> lines.add("# " + change));
    result.changed().forEach((name, value) -> lines.add(name + " = " + value));
    return lines;
  }

  /** Tunes one collective, and returns in words what came of it. */
  List<String> tune(Experiment experiment) {
    CollectiveKind kind = experiment.kind();
    List<Way> ways = ways(kind);
    if (ways.size() < 2) {
      return List.of(kind + ": nothing to choose from");
    }
    List<Long> counts = List.copyOf(experiment.blockCounts(world.size()));
    List<Long> sizes = counts.stream().map(count -> experiment.bytes(count, world.size())).toList();
    List<AlgorithmTimes.Outcome> outcomes = measure(experiment, ways, counts);
    List<String> present = outcomes.stream().map(AlgorithmTimes.Outcome::present).toList();
    boolean sized = experiment.flow() != DataFlow.SIGNAL && !WITHOUT_AGREED_SIZE.contains(kind);
    int shortest = sized ? Math.min(2, sizes.size()) : sizes.size();

    // The best of many may just have been lucky, so it must win again, in fresh contexts.
    Gain[][] first = gains(outcomes);
    List<Integer> winners =
        SizeRange.best(first, sizes.size(), shortest).stream()
            .map(SizeRange::algorithm)
            .distinct()
            .toList();
    List<Way> finalists = winners.stream().map(ways::get).toList();
    Gain[][] gains =
        finalists.isEmpty() ? new Gain[0][] : gains(measure(experiment, finalists, counts));
    for (int i = 0; i < gains.length; i++) {
      for (int size = 0; size < sizes.size(); size++) {
        gains[i][size] = first[winners.get(i)][size].confirmedBy(gains[i][size]);
      }
    }

    List<String> found = new ArrayList<>();
    for (SizeRange stretch : SizeRange.best(gains, sizes.size(), shortest)) {
      found.add(
          adopt(
              kind,
              sized ? stretch.bytes(sizes) : Range.ALL_BYTES,
              finalists.get(stretch.algorithm()),
              stretch.of(present),
              stretch.of(List.of(gains[stretch.algorithm()]))));
    }
    changes.addAll(found);
    return found.isEmpty()
        ? List.of(kind + ": no clear gain among " + ways.size() + " algorithms")
        : found;
  }

  /** Returns the gains by algorithm and then by size. */
  private static Gain[][] gains(List<AlgorithmTimes.Outcome> bySize) {
    Gain[][] gains = new Gain[bySize.getFirst().gains().size()][];
    Arrays.setAll(
        gains, way -> bySize.stream().map(size -> size.gains().get(way)).toArray(Gain[]::new));
    return gains;
  }

  private String adopt(
      CollectiveKind kind, Range bytes, Way way, List<String> replaced, List<Gain> gains) {
    // A score is left alone where it can be, so that tuning under UCC_TLS=tcp does not beat shm.
    boolean otherTransport = !replaced.stream().allMatch(w -> w.startsWith(way.transport() + "/"));
    result.prefer(way.transport(), way.algorithm(), kind, bytes, otherTransport);
    var speedUps =
        gains.stream()
            .filter(gain -> !gain.present())
            .mapToDouble(Gain::speedUp)
            .summaryStatistics();
    return String.format(
        Locale.ROOT,
        "%s%s: %s in place of %s, %s%.2f times as fast",
        kind,
        bytes.covers(Range.ALL_BYTES) ? "" : " " + bytes.toBytesString(),
        way,
        replaced.stream()
            .distinct()
            .filter(w -> !w.equals(way.toString()))
            .collect(joining(" and ")),
        speedUps.getCount() > 1 ? String.format(Locale.ROOT, "%.2f to ", speedUps.getMin()) : "",
        speedUps.getMax());
  }

  private List<AlgorithmTimes.Outcome> measure(
      Experiment experiment, List<Way> ways, List<Long> counts) {
    List<Context> contexts = new ArrayList<>();
    try (Workload workload = new Workload(experiment, world)) {
      contexts.add(join(Map.of()));
      List<AlgorithmTimes.Entrant> entrants = new ArrayList<>();
      for (Way way : ways) {
        contexts.add(join(forcing(way, experiment.kind())));
        entrants.add(new AlgorithmTimes.Entrant(way.toString(), contexts.getLast().world()));
      }
      List<AlgorithmTimes.Outcome> outcomes = new ArrayList<>();
      long warmUpNanos = warm ? NEW_CODE_WARM_UP_NANOS : FIRST_WARM_UP_NANOS;
      for (long count : counts) {
        AlgorithmTimes heat = new AlgorithmTimes(experiment, workload, count);
        outcomes.add(heat.run(contexts.getFirst().world(), entrants, warmUpNanos));
        warmUpNanos = WARM_UP_NANOS;
      }
      warm = true;
      return outcomes;
    } finally {
      contexts.reversed().forEach(Context::close);
    }
  }

  /** Returns the algorithms that could serve some size of a collective, on every rank. */
  private List<Way> ways(CollectiveKind kind) {
    List<Way> ways = new ArrayList<>();
    for (String transport : usableTransports()) {
      for (String algorithm : catalog.algorithms(transport, kind)) {
        Way way = new Way(transport, algorithm);
        if (world.allreduce(serves(way, kind) ? 1 : 0, ReduceOp.MIN) == 1) {
          ways.add(way);
        }
      }
    }
    return ways;
  }

  /** Returns names that all ranks agree on: those that they allow, and {@code hier}. */
  private List<String> usableTransports() {
    List<String> names = new ArrayList<>(result.transports());
    catalog.found().stream()
        .filter(transport -> !catalog.enabled().contains(transport))
        .forEach(transport -> names.remove(transport.name()));
    return names;
  }

  private boolean serves(Way way, CollectiveKind kind) {
    return Startup.catalog(forcing(way, kind), List.of())
        .selector(world.size(), ranksPerHost, hosts)
        .table(unusable)
        .stream()
        .anyMatch(
            row ->
                row.kind().equals(kind)
                    && row.memoryType().equals(MemoryType.HOST)
                    && row.choice().toString().equals(way.toString()));
  }

  private Map<String, String> forcing(Way way, CollectiveKind kind) {
    Retuning forced = asItIs();
    forced.prefer(way.transport(), way.algorithm(), kind, Range.ALL_BYTES, true);
    return forced.changed();
  }

  private Retuning asItIs() {
    return new Retuning(catalog, world.size(), ranksPerHost, hosts);
  }

  private Context join(Map<String, String> settings) {
    Ucc.Builder builder = Ucc.builder().join(world.rank(), world.size(), world::allgatherBytes);
    settings.forEach(builder::set);
    return builder.build();
  }

  /** A value from outside the file hides the file's own, which the new section must carry on. */
  private void refuseOverrides() {
    List<String> names = usableTransports().stream().map(Retuning::settingOf).toList();
    for (Configuration.Entry entry : catalog.configuration().entries()) {
      if (names.contains(entry.name())
          && Set.of("the environment", "a system property").contains(entry.source())) {
        throw new ConfigException(
            "%s comes from %s, which would override the tuned file; unset it, or move it there"
                .formatted(entry.name(), entry.source()));
      }
    }
  }
}
