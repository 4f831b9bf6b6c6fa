package dev.ucc.tools.perf;

import dev.ucc.CollectiveKind;
import dev.ucc.Team;
import java.util.List;
import java.util.function.Consumer;

/** A rank of {@code ucc perf --tune}. Rank 0 prints what it finds, and then the new section. */
public final class TuneMain {
  /** Stands before the words of {@link Experiment#parse} to tune each collective in turn. */
  public static final String ALL = "all";

  private TuneMain() {}

  /** Takes the words of {@link Experiment#parse}, perhaps after {@link #ALL}. */
  public static void main(String[] args) {
    boolean all = args[0].equals(ALL);
    Experiment given = Experiment.parse(List.of(args).subList(all ? 1 : 0, args.length));
    List<CollectiveKind> kinds = all ? CollectiveKind.all() : List.of(given.kind());
    PerfMain.inJob((world, out) -> tune(world, given, kinds, out));
  }

  private static void tune(
      Team world, Experiment given, List<CollectiveKind> kinds, Consumer<String> out) {
    Tuner tuner = new Tuner(world);
    out.accept(
        "# tuning %s with %s, %s memory, results checked"
            .formatted(tuner.heading(), given.type(), given.memory()));
    for (CollectiveKind kind : kinds) {
      tuner.tune(given.of(kind)).forEach(out);
    }
    out.accept(SectionCatcher.MARK + tuner.heading());
    tuner.section().forEach(line -> out.accept(SectionCatcher.MARK + line));
  }
}
