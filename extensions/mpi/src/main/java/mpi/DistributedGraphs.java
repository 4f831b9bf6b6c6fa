package mpi;

import dev.ucc.Codec;
import dev.ucc.Team;
import dev.ucc.mpi.core.Errors;
import dev.ucc.mpi.core.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a rank's edges in a distributed graph. Weights that are null are absent. */
final class DistributedGraphs {
  private DistributedGraphs() {}

  /** Takes this rank's own edges. */
  static DistGraphNeighbors adjacent(
      Team team,
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destinationWeights) {
    int[] from = ranks(team, sources, Sizes.entries(sources, 0, "sources").length);
    int[] to = ranks(team, destinations, Sizes.entries(destinations, 0, "destinations").length);
    return new DistGraphNeighbors(
        from,
        weights(sourceWeights, from.length),
        to,
        weights(destinationWeights, to.length),
        sourceWeights != null || destinationWeights != null);
  }

  /** Takes any edges, and tells both their ends. Every rank calls this. */
  static DistGraphNeighbors distribute(
      Team team, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
    int[] from = ranks(team, sources, Sizes.entries(sources, 0, "sources").length);
    int edges =
        IntStream.of(Sizes.entries(degrees, from.length, "degrees"))
            .limit(from.length)
            .map(degree -> (int) Sizes.count(degree))
            .sum();
    int[] to = ranks(team, destinations, edges);
    int[] weighing = weights(weights, edges);
    List<List<int[]>> told =
        Stream.<List<int[]>>generate(ArrayList::new).limit(team.size()).toList();
    int next = 0;
    for (int i = 0; i < from.length; i++) {
      for (int end = next + degrees[i]; next < end; next++) {
        int[] edge = {from[i], to[next], weighing[next]};
        told.get(edge[0]).add(edge);
        if (edge[1] != edge[0]) {
          told.get(edge[1]).add(edge);
        }
      }
    }
    List<int[]> own =
        team.objects(Codec.<List<int[]>>serialized(List.class)).alltoall(told).stream()
            .flatMap(List::stream)
            .toList();
    List<int[]> in = own.stream().filter(edge -> edge[1] == team.rank()).toList();
    List<int[]> out = own.stream().filter(edge -> edge[0] == team.rank()).toList();
    return new DistGraphNeighbors(
        column(in, 0), column(in, 2), column(out, 1), column(out, 2), weights != null);
  }

  private static int[] column(List<int[]> edges, int field) {
    return edges.stream().mapToInt(edge -> edge[field]).toArray();
  }

  private static int[] ranks(Team team, int[] given, int count) {
    int[] ranks = Arrays.copyOf(Sizes.entries(given, count, "ranks"), count);
    for (int rank : ranks) {
      Errors.rank(MPI.ERR_RANK, "rank", rank, team.size());
    }
    return ranks;
  }

  private static int[] weights(int @Nullable [] given, int count) {
    return given == null
        ? IntStream.generate(() -> 1).limit(count).toArray()
        : Arrays.copyOf(Sizes.entries(given, count, "weights"), count);
  }
}
