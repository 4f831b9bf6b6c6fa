package mpi;

/** A graph communicator's nodes and edges. */
public final class GraphParms {
  private final int[] index;
  private final int[] edges;

  GraphParms(int[] index, int[] edges) {
    this.index = index;
    this.edges = edges;
  }

  /** Returns the number of nodes. */
  public int getIndexCount() {
    return index.length;
  }

  /** Returns where a node's edges end. */
  public int getIndex(int i) {
    return index[i];
  }

  /** Returns the number of edges. */
  public int getEdgeCount() {
    return edges.length;
  }

  /** Returns the node that an edge leads to. */
  public int getEdge(int i) {
    return edges[i];
  }
}
