package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import dev.ucc.spi.Setting;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.Transport;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A transport as selection sees it, or {@code hier}.
 *
 * @param transport null for {@code hier}
 */
record Candidate(
    String name, @Nullable Transport transport, AlgorithmList algorithms, Setting<Tune> tune) {
  static final String HIER = "hier";
  private static final int HIER_SCORE = 50;

  static Candidate of(Transport transport, List<? extends TlAlgorithm> shared) {
    AlgorithmList algorithms =
        new AlgorithmList(transport.algorithms(), transport.offersLinks() ? shared : List.of());
    return of(transport.name(), transport, transport.defaultScore(), algorithms);
  }

  private static Candidate of(
      String name, @Nullable Transport transport, int defaultScore, AlgorithmList algorithms) {
    Setting<Tune> tune =
        Setting.of(
            prefix(name).concat("TUNE"),
            "",
            "Changes the score and the algorithm by collective, size, memory type and team size, as in allreduce:0-4k:@0#alltoall:0.",
            text ->
                new Tune(
                    defaultScore,
                    algorithms,
                    text.isEmpty() ? List.of() : TuneParser.parse(text, algorithms)));
    return new Candidate(name, transport, algorithms, tune.agreed());
  }

  static Candidate hier(
      List<? extends TlAlgorithm> hierarchical, List<? extends TlAlgorithm> shared) {
    return of(HIER, null, HIER_SCORE, new AlgorithmList(hierarchical, shared));
  }

  /** Returns how many of a collective's algorithms, from the first, are the transport's own. */
  int own(CollectiveKind kind) {
    return transport == null
        ? 0
        : new AlgorithmList(transport.algorithms(), List.of()).of(kind).size();
  }

  static Setting<Boolean> lazyInit(Transport transport) {
    return Setting.ofBoolean(
            prefix(transport.name()).concat("LAZY_INIT"),
            "yes",
            "Whether a team sets the transport up at the first call that selects it (yes), or when the team is created (no).")
        .agreed();
  }

  /** Returns how the names of a transport's settings start. */
  static String prefix(String name) {
    return "UCC_TL_".concat(name.toUpperCase(Locale.ROOT)).concat("_");
  }
}
