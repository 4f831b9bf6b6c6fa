package dev.ucc.kit;

import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.Ucc;
import dev.ucc.kit.cases.BufferUse;
import dev.ucc.kit.cases.Case;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.Transport;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A job in which each collective takes the subject's algorithm of one number.
 *
 * @param hosts the host of each rank
 * @param names all of the subject's algorithms
 */
record ForcedAlgorithm(
    Subject subject, List<Integer> hosts, int index, Map<BufferUse, List<String>> names) {
  int size() {
    return hosts.size();
  }

  /** Returns the collectives that have such an algorithm; the first job also those with none. */
  List<BufferUse> forms() {
    return names.keySet().stream().filter(form -> index == 0 || forced(form) != null).toList();
  }

  private @Nullable String forced(BufferUse form) {
    List<String> all = names.getOrDefault(form, List.of());
    return index < all.size() ? all.get(index) : null;
  }

  Ucc.Builder job() {
    StringJoiner tune = new StringJoiner("#");
    for (BufferUse form : names.keySet()) {
      tune.add(form.kind() + ":inf" + (forced(form) == null ? "" : ":@" + index));
    }
    return subject
        .job()
        .set(subject.setting("TUNE"), tune.toString())
        .setByRank("UCC_HOST_ID", rank -> "host" + hosts.get(rank));
  }

  /** Returns whether the subject declares that it can run a call. */
  boolean accepts(Case call) {
    Transport transport = subject.transport();
    if (transport == null || size() == 1) {
      return true;
    }
    CallShape shape = shape(call);
    return transport.refusal(shape).isEmpty()
        && (transport.offersLinks()
            || transport.algorithms().stream().anyMatch(own -> canRun(own, shape)));
  }

  /** Returns whether a key of {@link dev.ucc.Statistics#callsByAlgorithm} may serve a call. */
  boolean mayServe(Case call, String server) {
    // Staging forces the same algorithms as the host's memory would.
    String key = subject.isStaged() ? server.replace("/staged-", "/") : server;
    String prefix = call.form().kind() + "/" + subject.name() + "/";
    if (size() == 1) {
      return key.contains("self/") || (subject.servesDevices() && key.startsWith(prefix));
    }
    if (!accepts(call) || !key.startsWith(prefix)) {
      return !accepts(call) && !key.startsWith(prefix);
    }
    CallShape shape = shape(call);
    boolean isForced = key.equals(prefix + forced(call.form()));
    Transport transport = subject.transport();
    for (TlAlgorithm own : transport == null ? List.<TlAlgorithm>of() : transport.algorithms()) {
      if (own.kind().equals(shape.kind()) && own.name().equals(forced(call.form()))) {
        return isForced == (!subject.isStaged() && canRun(own, shape));
      }
    }
    // A shared algorithm steps aside only for an operator that needs rank order.
    return isForced || needsOrder(shape);
  }

  private CallShape shape(Case call) {
    boolean onDevice = subject.servesDevices() && call.form().flow != BufferUse.Flow.NONE;
    return call.shape(onDevice ? subject.memoryType() : MemoryType.HOST, Set.copyOf(hosts).size());
  }

  private static boolean canRun(TlAlgorithm algorithm, CallShape shape) {
    return algorithm.kind().equals(shape.kind())
        && algorithm.refusal(shape).isEmpty()
        && (algorithm.keepsRankOrder() || !needsOrder(shape));
  }

  private static boolean needsOrder(CallShape shape) {
    ReduceOp op = shape.op();
    return op != null && !op.commutes();
  }

  /** Returns the words that start a report about a collective of this job. */
  String describe(BufferUse form) {
    return subject.name() + " @" + forced(form) + " on hosts " + hosts;
  }
}
