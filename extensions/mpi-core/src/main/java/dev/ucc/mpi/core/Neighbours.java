package dev.ucc.mpi.core;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A rank's edges in a topology. Several between two ranks match in the order of these lists. */
public record Neighbours(List<Edge> in, List<Edge> out) {
  /** A neighbour, or {@link dev.ucc.Team#NO_RANK}, and which of the buffer's blocks is for it. */
  public record Edge(int peer, int block) {}

  /** Returns the edges to and from these ranks, whose blocks are in that order. */
  public static Neighbours of(int[] sources, int[] destinations) {
    return new Neighbours(edges(sources), edges(destinations));
  }

  private static List<Edge> edges(int[] peers) {
    return IntStream.range(0, peers.length).mapToObj(i -> new Edge(peers[i], i)).toList();
  }

  /** One side of a neighbourhood collective. */
  public interface Blocks {
    /** The same items for every edge. */
    static Blocks same(@Nullable Object data, int count, MpiType type) {
      return new Even(data, count, 0, type);
    }

    /** So many items for each edge, one block after another. */
    static Blocks even(@Nullable Object data, int count, MpiType type) {
      return new Even(data, count, count, type);
    }

    static Blocks placed(@Nullable Object data, int[] counts, int[] displacements, MpiType type) {
      return (edges, ranks, written) ->
          Partition.ofEdges(data, counts, displacements, type, edges, ranks, written);
    }

    Partition along(List<Edge> edges, int ranks, boolean written);
  }

  private record Even(@Nullable Object data, int count, int step, MpiType type) implements Blocks {
    @Override
    public Partition along(List<Edge> edges, int ranks, boolean written) {
      int[] counts = new int[edges.size()];
      int[] starts = new int[edges.size()];
      Arrays.fill(counts, count);
      Arrays.setAll(starts, i -> Math.multiplyExact(i, step));
      return Partition.ofEdges(data, counts, starts, type, edges, ranks, written);
    }
  }
}
