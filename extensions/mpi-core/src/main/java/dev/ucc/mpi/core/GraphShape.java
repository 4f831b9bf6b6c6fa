package dev.ucc.mpi.core;

import java.util.Arrays;

/** A graph that every rank knows whole. Immutable. */
public final class GraphShape {
  private final int[] index;
  private final int[] edges;

  private GraphShape(int[] index, int[] edges) {
    this.index = index;
    this.edges = edges;
  }

  /** Takes where each node's edges end in the list of all, and the most nodes that there may be. */
  public static GraphShape of(int[] index, int[] edges, int ranks) {
    int nodes = Sizes.entries(index, 0, "ends").length;
    if (nodes > ranks) {
      throw new MpiError(
          MpiError.ERR_ARG,
          "a graph of %d nodes needs more than these %d ranks".formatted(nodes, ranks));
    }
    int total = 0;
    for (int end : index) {
      if (end < total) {
        throw new MpiError(
            MpiError.ERR_ARG, "the index is " + Arrays.toString(index) + "; it must not fall");
      }
      total = end;
    }
    int[] used = Arrays.copyOf(Sizes.entries(edges, total, "edges"), total);
    for (int node : used) {
      Errors.rank(MpiError.ERR_TOPOLOGY, "node", node, nodes);
    }
    return new GraphShape(index.clone(), used);
  }

  public int size() {
    return index.length;
  }

  public int[] index() {
    return index.clone();
  }

  public int[] edges() {
    return edges.clone();
  }

  public int[] neighbours(int rank) {
    Errors.rank(MpiError.ERR_RANK, "rank", rank, index.length);
    return Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]);
  }
}
