package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.config.Range;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the transport and the algorithm for the calls of teams of one shape. It is immutable, so
 * any thread may use it.
 */
public final class Selector {
  static final String EXCLUDED = "UCC_TLS excludes it";

  private record Tuned(Candidate candidate, Tune tune) {}

  // In the order that breaks ties. hier is last, so a transport that is tuned to inf beats it.
  private final List<Tuned> candidates = new ArrayList<>();
  private final List<String> allowed;
  private final Reach reach;
  private final Settings settings;
  private final int teamSize;
  private final int ranksPerHost;
  private final int hosts;

  Selector(
      Collection<Candidate> all,
      List<String> allowed,
      Reach reach,
      Settings settings,
      int teamSize,
      int ranksPerHost,
      int hosts) {
    for (Candidate candidate : all) {
      candidates.add(new Tuned(candidate, settings.get(candidate.tune())));
    }
    this.allowed = allowed;
    this.reach = reach;
    this.settings = settings;
    this.teamSize = teamSize;
    this.ranksPerHost = ranksPerHost;
    this.hosts = hosts;
  }

  /**
   * Returns the ways to run a collective, best first: by the transports' scores, and within a
   * transport the tuned algorithm, then those that suit the call, then any. Ways that stage device
   * memory through the host come last.
   *
   * @param unusable why, by name, a transport cannot be used: it is unavailable on some rank, or
   *     its lazy init failed
   */
  public List<Option> options(
      CollectiveKind kind, MemoryType memoryType, Map<String, String> unusable) {
    List<Option> options = new ArrayList<>();
    for (Range sizes : sizeCells()) {
      addOptions(options, kind, memoryType, sizes, false, unusable);
      if (!memoryType.equals(MemoryType.HOST)) {
        addOptions(options, kind, memoryType, sizes, true, unusable);
      }
    }
    return options;
  }

  /** Returns the option that runs a call, or null if none can. */
  @Nullable Option select(CallShape call, Map<String, String> unusable) {
    for (Option option : options(call.kind(), call.memoryType(), unusable)) {
      if (option.accepts(call)) {
        return option;
      }
    }
    return null;
  }

  /** Returns whether the settings let a transport join all members. */
  public boolean spans(Transport transport) {
    return reach.obstacle(transport, hosts > 1).isEmpty();
  }

  /** Returns {@code UCC_TL_<NAME>_LAZY_INIT} with the file's matching sections applied. */
  public boolean lazyInit(Transport transport) {
    return settings.get(Candidate.lazyInit(transport));
  }

  /** Returns what is chosen for each collective, memory type and size, for people to read. */
  public List<SelectionTable.Row> table(Map<String, String> unusable) {
    return new SelectionTable(call -> select(call, unusable), sizeCells(), teamSize, hosts).rows();
  }

  /** Cuts all sizes in bytes into ranges within which no transport's tuning changes. */
  private List<Range> sizeCells() {
    List<Range> cells = new ArrayList<>();
    for (Tuned tuned : candidates) {
      cells.addAll(tuned.tune().sizeCells());
    }
    return Tune.cut(Range.ALL_BYTES, cells);
  }

  private void addOptions(
      List<Option> options,
      CollectiveKind kind,
      MemoryType memoryType,
      Range sizes,
      boolean staged,
      Map<String, String> unusable) {
    int start = options.size();
    for (Tuned tuned : candidates) {
      Candidate candidate = tuned.candidate();
      Tune.Verdict verdict = tuned.tune().at(kind, memoryType, teamSize, sizes.first());
      if (obstacle(
              candidate,
              verdict.score(),
              kind,
              staged ? MemoryType.HOST : memoryType,
              sizes.first(),
              unusable)
          .isPresent()) {
        continue;
      }
      List<TlAlgorithm> algorithms = candidate.algorithms().of(kind);
      List<String> names = candidate.algorithms().names(kind);
      int first = staged ? candidate.own(kind) : 0;
      List<Option> own = new ArrayList<>();
      for (boolean ifSuited : new boolean[] {true, false}) {
        for (int i = first; i < algorithms.size(); i++) {
          Choice choice =
              new Choice(candidate.transport(), algorithms.get(i), names.get(i), staged);
          Option option =
              new Option(choice, verdict.score(), sizes.first(), sizes.last(), ifSuited);
          own.add(!ifSuited && i == verdict.algorithm() ? 0 : own.size(), option);
        }
      }
      int place = start;
      while (place < options.size() && options.get(place).score() >= verdict.score()) {
        place++;
      }
      options.addAll(place, own);
    }
  }

  /** Returns why a candidate serves no call of that collective, memory and size. */
  private Optional<String> obstacle(
      Candidate candidate,
      int score,
      CollectiveKind kind,
      MemoryType memoryType,
      long bytes,
      Map<String, String> unusable) {
    Transport transport = candidate.transport();
    if (transport != null && !allowed.contains(candidate.name())) {
      return Optional.of(EXCLUDED);
    } else if (unusable.containsKey(candidate.name())) {
      return Optional.of(unusable.get(candidate.name()));
    } else if (score == 0) {
      return Optional.of("its score for this call is 0 (see " + candidate.tune().name() + ")");
    } else if (transport == null) {
      return hierObstacle(kind, memoryType, bytes, unusable);
    }
    return reach.obstacle(transport, hosts > 1);
  }

  private Optional<String> hierObstacle(
      CollectiveKind kind, MemoryType memoryType, long bytes, Map<String, String> unusable) {
    if (!isHierarchical()) {
      return Optional.of("it needs several hosts, and several ranks on one");
    } else if (!memoryType.equals(MemoryType.HOST)) {
      return Optional.of("it serves host memory only");
    }
    int linked = 0;
    boolean crosses = false;
    boolean within = false;
    for (Tuned tuned : candidates) {
      Transport transport = tuned.candidate().transport();
      // A transport that is disabled for a call must not carry it under hier's name either.
      if (transport != null
          && transport.offersLinks()
          && allowed.contains(transport.name())
          && !unusable.containsKey(transport.name())
          && tuned.tune().at(kind, memoryType, teamSize, bytes).score() > 0) {
        boolean between = reach.obstacle(transport, true).isEmpty();
        within |= reach.obstacle(transport, false).isEmpty();
        linked++;
        crosses |= between;
      }
    }
    return linked >= 2 && crosses && within
        ? Optional.empty()
        : Optional.of("it needs two usable transports with links, one of which crosses hosts");
  }

  private boolean isHierarchical() {
    return hosts > 1 && ranksPerHost > 1;
  }

  /** Returns why a candidate does not run a call that no option accepts. */
  private String reason(Tuned tuned, CallShape call, Map<String, String> unusable) {
    Candidate candidate = tuned.candidate();
    Transport transport = candidate.transport();
    int score = tuned.tune().at(call.kind(), call.memoryType(), teamSize, call.bytes()).score();
    return obstacle(candidate, score, call.kind(), call.memoryType(), call.bytes(), unusable)
        .or(() -> transport == null ? Optional.empty() : transport.refusal(call))
        .orElseGet(() -> noAlgorithm(candidate.algorithms().of(call.kind()), call));
  }

  private static Optional<String> refusal(TlAlgorithm algorithm, CallShape call) {
    return Option.keepsOrder(algorithm, call)
        ? algorithm.refusal(call)
        : Optional.of("it does not keep the rank order that " + call.op() + " needs");
  }

  private static String noAlgorithm(List<TlAlgorithm> algorithms, CallShape call) {
    StringJoiner reasons = new StringJoiner("; ", "none of its algorithms can run the call (", ")");
    for (TlAlgorithm algorithm : algorithms) {
      reasons.add(algorithm.name() + ": " + refusal(algorithm, call).orElse(""));
    }
    return algorithms.isEmpty()
        ? "it has no algorithm for ".concat(call.kind().name())
        : reasons.toString();
  }

  /** Says why nothing serves a call, with a line for each candidate. */
  public String explain(CallShape call, Map<String, String> unusable) {
    if (candidates.size() == 1) {
      return call.kind()
          + ": no transport was found on the module path or the class path; add one, such as tl-shm or tl-tcp."
          + " In a shaded jar, their META-INF/services entries may have been lost: merge them, as Maven's ServicesResourceTransformer does";
    }
    StringBuilder message = new StringBuilder();
    message.append(call.kind()).append(": no transport can serve ").append(call.bytes());
    message.append(" bytes of ").append(call.type());
    message.append(call.op() == null ? "" : " with " + call.op());
    message
        .append(" in ")
        .append(call.memoryType())
        .append(" memory for a team of ")
        .append(teamSize);
    message.append(" on ").append(hosts).append(hosts == 1 ? " host" : " hosts");
    for (Tuned tuned : candidates) {
      String name = tuned.candidate().name();
      if (isHierarchical() || !name.equals(Candidate.HIER)) {
        message.append("\n  ").append(name).append(": ").append(reason(tuned, call, unusable));
      }
    }
    return message.toString();
  }
}
