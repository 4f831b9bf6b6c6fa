package dev.ucc.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds out whether the ranks hold the same state, and if not, which tensor and which ranks. */
final class ReplicaComparison {
  private static final int MAX_NAMED_RANKS = 8;

  private final ReplicatedState state;
  private final long interval;

  /** Each tensor's digest and its complement, so that one maximum shows any difference. */
  private final long[] digests;

  private final Collective extremes;

  ReplicaComparison(ReplicatedState state, long interval) {
    this.state = state;
    this.interval = interval;
    digests = new long[2 * state.tensors.size()];
    extremes = Collective.allreduce(Buffer.of(digests), ReduceOp.MAX);
  }

  /** Throws on every rank unless all have registered the same. */
  static void checkLayouts(Team team, List<String> own) {
    byte[] text = String.join("\0", own).getBytes(UTF_8);
    byte[] first = team.broadcastBytes(text, 0);
    int odd = (int) team.allreduce(Arrays.equals(text, first) ? -1 : team.rank(), ReduceOp.MAX);
    if (odd < 0) {
      return;
    }
    List<String> usual = lines(first);
    List<String> other = lines(team.broadcastBytes(text, odd));
    int index = ReplicatedState.firstDifference(usual, other);
    throw new ReplicaMismatchException(
        "build: rank %d has %s where rank 0 has %s; all must register the same, in one order"
            .formatted(
                odd, ReplicatedState.line(other, index), ReplicatedState.line(usual, index)));
  }

  private static List<String> lines(byte[] text) {
    return List.of(new String(text, UTF_8).split("\0", -1));
  }

  /** Most mistakes show in the first steps, so those are compared more often. */
  boolean isDue(long step) {
    return interval > 0 && (step % interval == 0 || (step < interval && Long.bitCount(step) == 1));
  }

  /** Throws on every rank if the states differ. Call it within a step. */
  void run(Replicas replicas, long step) {
    for (int i = 0; i < state.tensors.size(); i++) {
      digests[2 * i] = state.digest(i);
      digests[2 * i + 1] = ~digests[2 * i];
    }
    Team team = replicas.team();
    team.run(extremes);
    for (int i = 0; i < state.tensors.size() && !replicas.hasFailed(); i++) {
      if (digests[2 * i] != ~digests[2 * i + 1]) {
        long[] all = new long[team.size()];
        team.allgather(Buffer.of(new long[] {state.digest(i)}), Buffer.of(all));
        if (!replicas.hasFailed()) {
          throw replicas.mismatch(describe(state.tensors.get(i).name(), all, step));
        }
      }
    }
  }

  private static String describe(String name, long[] digests, long step) {
    Map<Long, List<Integer>> holders = new LinkedHashMap<>();
    for (int rank = 0; rank < digests.length; rank++) {
      holders.computeIfAbsent(digests[rank], _ -> new ArrayList<>()).add(rank);
    }
    List<Integer> most = Collections.max(holders.values(), Comparator.comparingInt(List::size));
    List<Integer> others =
        IntStream.range(0, digests.length)
            .filter(rank -> digests[rank] != digests[most.getFirst()])
            .boxed()
            .toList();
    return "after step %d, %s on %s differs from that on %s; every rank must make the same update, from the averaged gradients alone"
        .formatted(step, name, ranks(others), ranks(most));
  }

  private static String ranks(List<Integer> ranks) {
    return (ranks.size() == 1 ? "rank " : "ranks ")
        + ranks.stream()
            .limit(MAX_NAMED_RANKS)
            .map(String::valueOf)
            .collect(Collectors.joining(", "))
        + (ranks.size() > MAX_NAMED_RANKS
            ? " and " + (ranks.size() - MAX_NAMED_RANKS) + " more"
            : "");
  }
}
