package mpi;

/** A rank's two partners in a shift. Beyond an edge, a partner is {@link MPI#PROC_NULL}. */
public class ShiftParms {
  /** The rank to receive from. */
  public int rank_source;

  /** The rank to send to. */
  public int rank_dest;

  ShiftParms(int source, int destination) {
    rank_source = source;
    rank_dest = destination;
  }
}
