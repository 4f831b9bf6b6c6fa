package mpi;

import dev.ucc.mpi.core.GraphShape;

/** A communicator whose ranks are the nodes of a graph. */
public class Graphcomm extends Intracomm {
  private final GraphShape graph;

  Graphcomm(GraphShape graph) {
    this.graph = graph;
  }

  @Override
  Comm blank() {
    return new Graphcomm(graph);
  }

  @Override
  public int Topo_test() {
    return MPI.GRAPH;
  }

  /** Returns the graph. */
  public GraphParms Get() {
    GraphParms parms = new GraphParms();
    parms.index = graph.index();
    parms.edges = graph.edges();
    return parms;
  }

  /** Returns a rank's neighbours. */
  public int[] Neighbours(int rank) {
    return attempt("Neighbours", () -> graph.neighbours(rank));
  }

  /** Returns the rank that this one would have in such a graph, or {@link MPI#UNDEFINED}. */
  public int Map(int[] index, int[] edges) {
    int nodes = attempt("Map", () -> GraphShape.of(index, edges, team().size()).size());
    return Rank() < nodes ? Rank() : Values.UNDEFINED;
  }
}
