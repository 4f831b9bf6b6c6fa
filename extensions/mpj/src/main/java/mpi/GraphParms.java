package mpi;

/** A graph communicator's nodes and edges. */
public class GraphParms {
  /** Where each node's edges end. */
  public int[] index = {};

  /** The nodes that the edges lead to. */
  public int[] edges = {};

  /** Makes an empty graph. */
  public GraphParms() {}
}
