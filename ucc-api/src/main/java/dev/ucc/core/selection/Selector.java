package dev.ucc.core.selection;

import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.UccException;
import dev.ucc.config.Range;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the transport and the algorithm for the calls of teams of one shape. It is immutable, so
 * any thread may use it. It allocates, so keep its answers.
 */
public final class Selector {
  static final String EXCLUDED = "UCC_TLS excludes it";

  /** A choice with the score by which it won. */
  record Winner(Choice choice, int score) {}

  private record Tuned(Candidate candidate, Tune tune) {
    Tune.Verdict at(CallShape call) {
      return tune.at(call.kind(), call.memoryType(), call.teamSize(), call.bytes());
    }
  }

  // In the order that breaks ties. hier is last, so a transport that is tuned to inf beats it.
  private final List<Tuned> candidates = new ArrayList<>();
  private final List<String> allowed;
  private final Settings settings;
  private final int teamSize;
  private final int ranksPerHost;
  private final int hosts;

  Selector(
      Collection<Candidate> all,
      List<String> allowed,
      Settings settings,
      int teamSize,
      int ranksPerHost,
      int hosts) {
    for (Candidate candidate : all) {
      candidates.add(new Tuned(candidate, settings.get(candidate.tune())));
    }
    this.allowed = allowed;
    this.settings = settings;
    this.teamSize = teamSize;
    this.ranksPerHost = ranksPerHost;
    this.hosts = hosts;
  }

  /**
   * Returns the candidate with the highest score among those that can serve a call.
   *
   * @param unusable why, by name, a transport cannot be used: it is unavailable on some rank, or
   *     its lazy init failed
   * @throws UccException if none can, listing each with its reason
   */
  public Choice select(CallShape call, Map<String, String> unusable) {
    Map<String, String> reasons = new LinkedHashMap<>();
    Winner winner = best(call, unusable, reasons);
    if (winner == null) {
      throw new UccException(explain(call, reasons));
    }
    return winner.choice();
  }

  /** Returns {@code UCC_TL_<NAME>_LAZY_INIT} with the file's matching sections applied. */
  public boolean lazyInit(Transport transport) {
    return settings.get(Candidate.lazyInit(transport));
  }

  /** Returns what is chosen for each collective, memory type and size, for people to read. */
  public List<SelectionTable.Row> table(Map<String, String> unusable) {
    List<Range> cells = new ArrayList<>();
    for (Tuned tuned : candidates) {
      cells.addAll(tuned.tune().sizeCells());
    }
    return new SelectionTable(
            call -> best(call, unusable, new LinkedHashMap<>()), cells, teamSize, hosts)
        .rows();
  }

  /**
   * Returns the best that serves the call's memory itself, and else the best to stage it through.
   */
  private @Nullable Winner best(
      CallShape call, Map<String, String> unusable, Map<String, String> reasons) {
    Winner best = best(call, false, unusable, reasons);
    return best != null || call.memoryType().equals(MemoryType.HOST)
        ? best
        : best(call, true, unusable, new LinkedHashMap<>());
  }

  private @Nullable Winner best(
      CallShape given, boolean staged, Map<String, String> unusable, Map<String, String> reasons) {
    CallShape call = staged ? OnHost.of(given) : given;
    Winner best = null;
    for (Tuned tuned : candidates) {
      Candidate candidate = tuned.candidate();
      Tune.Verdict verdict = tuned.at(given);
      if (best != null && verdict.score() <= best.score()) {
        continue;
      }
      Optional<String> obstacle = obstacle(candidate, verdict.score(), call, unusable);
      if (obstacle.isPresent()) {
        reasons.put(candidate.name(), obstacle.get());
        continue;
      }
      List<TlAlgorithm> algorithms = candidate.algorithms().of(call.kind());
      TlAlgorithm algorithm =
          pick(algorithms, verdict.algorithm(), call, staged ? candidate.own(call.kind()) : 0);
      if (algorithm == null) {
        reasons.put(candidate.name(), noAlgorithm(algorithms, call));
      } else {
        String name = candidate.algorithms().names(call.kind()).get(algorithms.indexOf(algorithm));
        best =
            new Winner(new Choice(candidate.transport(), algorithm, name, staged), verdict.score());
      }
    }
    return best;
  }

  private Optional<String> obstacle(
      Candidate candidate, int score, CallShape call, Map<String, String> unusable) {
    Transport transport = candidate.transport();
    if (transport != null && !allowed.contains(candidate.name())) {
      return Optional.of(EXCLUDED);
    } else if (unusable.containsKey(candidate.name())) {
      return Optional.of(unusable.get(candidate.name()));
    } else if (score == 0) {
      return Optional.of(
          "its score for this call is 0 (see ".concat(candidate.tune().name()).concat(")"));
    } else if (transport == null) {
      return hierObstacle(call, unusable);
    } else if (hosts > 1 && !transport.crossesHosts()) {
      return Optional.of("it does not cross hosts");
    }
    return transport.refusal(call);
  }

  private Optional<String> hierObstacle(CallShape call, Map<String, String> unusable) {
    if (!isHierarchical()) {
      return Optional.of("it needs several hosts, and several ranks on one");
    } else if (!call.memoryType().equals(MemoryType.HOST)) {
      return Optional.of("it serves host memory only");
    }
    int linked = 0;
    boolean crosses = false;
    for (Tuned tuned : candidates) {
      Transport transport = tuned.candidate().transport();
      // A transport that is disabled for a call must not carry it under hier's name either.
      if (transport != null
          && transport.offersLinks()
          && allowed.contains(transport.name())
          && !unusable.containsKey(transport.name())
          && tuned.at(call).score() > 0) {
        linked++;
        crosses |= transport.crossesHosts();
      }
    }
    return linked >= 2 && crosses
        ? Optional.empty()
        : Optional.of("it needs two usable transports with links, one of which crosses hosts");
  }

  private boolean isHierarchical() {
    return hosts > 1 && ranksPerHost > 1;
  }

  /**
   * Returns the tuned algorithm, else the first that suits, else the first, of those that can run.
   */
  private static @Nullable TlAlgorithm pick(
      List<TlAlgorithm> algorithms, int tuned, CallShape call, int skipped) {
    if (tuned != Tune.UNSET && tuned >= skipped && refusal(algorithms.get(tuned), call).isEmpty()) {
      return algorithms.get(tuned);
    }
    TlAlgorithm first = null;
    for (TlAlgorithm algorithm : algorithms.subList(skipped, algorithms.size())) {
      if (refusal(algorithm, call).isEmpty()) {
        if (algorithm.suits(call)) {
          return algorithm;
        }
        first = first == null ? algorithm : first;
      }
    }
    return first;
  }

  private static Optional<String> refusal(TlAlgorithm algorithm, CallShape call) {
    ReduceOp op = call.op();
    return op != null && !op.commutes() && !algorithm.keepsRankOrder()
        ? Optional.of("it does not keep the rank order that ".concat(op.name()).concat(" needs"))
        : algorithm.refusal(call);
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

  private String explain(CallShape call, Map<String, String> reasons) {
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
    for (Map.Entry<String, String> reason : reasons.entrySet()) {
      if (isHierarchical() || !reason.getKey().equals(Candidate.HIER)) {
        message.append("\n  ").append(reason.getKey()).append(": ").append(reason.getValue());
      }
    }
    return message.toString();
  }
}
