package mpi;

import dev.ucc.mpi.core.Errors;
import dev.ucc.mpi.core.GraphShape;
import dev.ucc.mpi.core.Neighbours;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks are the nodes of a graph, which each knows whole or in its own part.
 */
public final class GraphComm extends Intracomm {
  private final @Nullable GraphShape whole;
  private final @Nullable DistGraphNeighbors part;

  GraphComm(@Nullable GraphShape whole, @Nullable DistGraphNeighbors part) {
    this.whole = whole;
    this.part = part;
  }

  @Override
  GraphComm blank() {
    return new GraphComm(whole, part);
  }

  @Override
  public GraphComm dup() throws MPIException {
    return duplicate(blank(), true);
  }

  @Override
  public GraphComm iDup() throws MPIException {
    return duplicate(blank(), false);
  }

  @Override
  public GraphComm dupWithInfo(@Nullable Info info) throws MPIException {
    GraphComm copy = dup();
    copy.replaceHints(info);
    return copy;
  }

  @Override
  public GraphComm clone() {
    return (GraphComm) super.clone();
  }

  @Override
  int topology() {
    return part == null ? MPI.GRAPH : MPI.DIST_GRAPH;
  }

  @Override
  protected Neighbours neighbours() {
    if (part != null) {
      return part.edges();
    }
    int[] ranks = whole().neighbours(team().rank());
    return Neighbours.of(ranks, ranks);
  }

  private GraphShape whole() {
    return Errors.given(MPI.ERR_TOPOLOGY, "whole graph of a distributed one", whole);
  }

  /** Returns the graph that {@link Intracomm#createGraph} was given. */
  public GraphParms getDims() throws MPIException {
    return attempt("getDims", () -> new GraphParms(whole().index(), whole().edges()));
  }

  /** Returns a rank's neighbours in that graph. */
  public int[] getNeighbors(int rank) throws MPIException {
    return attempt("getNeighbors", () -> whole().neighbours(rank));
  }

  /** Returns this rank's edges in a distributed graph. */
  public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
    return attempt(
        "getDistGraphNeighbors", () -> Errors.given(MPI.ERR_TOPOLOGY, "distributed graph", part));
  }

  /** Returns the rank that this one would have in such a graph, or {@link MPI#UNDEFINED}. */
  public int map(int[] index, int[] edges) throws MPIException {
    int nodes = attempt("map", () -> GraphShape.of(index, edges, team().size()).size());
    return getRank() < nodes ? getRank() : MPI.UNDEFINED;
  }
}
