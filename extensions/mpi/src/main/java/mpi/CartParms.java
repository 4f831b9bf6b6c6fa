package mpi;

import dev.ucc.mpi.core.CartShape;

/** A Cartesian communicator's shape, and this rank's place in it. */
public final class CartParms {
  private final CartShape grid;
  private final int[] coords;

  CartParms(CartShape grid, int[] coords) {
    this.grid = grid;
    this.coords = coords;
  }

  /** Returns the number of dimensions. */
  public int getDimCount() {
    return coords.length;
  }

  /** Returns the number of ranks along a dimension. */
  public int getDim(int dimension) {
    return grid.length(dimension);
  }

  /** Returns whether a dimension wraps around. */
  public boolean getPeriod(int dimension) {
    return grid.wraps(dimension);
  }

  /** Returns this rank's coordinate in a dimension. */
  public int getCoord(int dimension) {
    return coords[dimension];
  }
}
