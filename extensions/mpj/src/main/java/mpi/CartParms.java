package mpi;

import dev.ucc.mpi.core.CartShape;

/** A Cartesian communicator's shape, and this rank's place in it. */
public class CartParms {
  /** The number of ranks along each dimension. */
  public int[] dims;

  /** Whether each dimension wraps around. */
  public boolean[] periods;

  /** This rank's coordinates. */
  public int[] coords;

  CartParms(CartShape grid, int rank) {
    coords = grid.coords(rank);
    dims = new int[coords.length];
    periods = new boolean[coords.length];
    for (int d = 0; d < coords.length; d++) {
      dims[d] = grid.length(d);
      periods[d] = grid.wraps(d);
    }
  }
}
