package mpi;

import dev.ucc.mpi.core.CartShape;
import dev.ucc.mpi.core.Errors;
import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiJob;
import dev.ucc.mpi.core.Neighbours;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a grid, in row-major order. */
public final class CartComm extends Intracomm {
  private final CartShape grid;

  CartComm(CartShape grid) {
    this.grid = grid;
  }

  @Override
  CartComm blank() {
    return new CartComm(grid);
  }

  @Override
  public CartComm dup() throws MPIException {
    return duplicate(blank(), true);
  }

  @Override
  public CartComm iDup() throws MPIException {
    return duplicate(blank(), false);
  }

  @Override
  public CartComm dupWithInfo(@Nullable Info info) throws MPIException {
    CartComm copy = dup();
    copy.replaceHints(info);
    return copy;
  }

  @Override
  public CartComm clone() {
    return (CartComm) super.clone();
  }

  @Override
  int topology() {
    return MPI.CART;
  }

  @Override
  protected Neighbours neighbours() {
    return grid.neighbours(team().rank());
  }

  /** Returns the grid's shape, and this rank's coordinates. */
  public CartParms getTopo() throws MPIException {
    return new CartParms(grid, grid.coords(getRank()));
  }

  /** Returns the rank at some coordinates. They wrap around in a periodic dimension. */
  public int getRank(int[] coords) throws MPIException {
    team("getRank");
    try {
      return grid.rank(coords);
    } catch (MpiError e) {
      throw raise("getRank", e);
    }
  }

  /** Returns a rank's coordinates. */
  public int[] getCoords(int rank) throws MPIException {
    try {
      Errors.rank(MPI.ERR_RANK, "rank", rank, team().size());
      return grid.coords(rank);
    } catch (MpiError e) {
      throw raise("getCoords", e);
    }
  }

  /** Returns the ranks {@code disp} steps before and after this one along a dimension. */
  public ShiftParms shift(int direction, int disp) throws MPIException {
    try {
      int rank = team().rank();
      return new ShiftParms(
          grid.neighbour(rank, direction, -(long) disp), grid.neighbour(rank, direction, disp));
    } catch (MpiError e) {
      throw raise("shift", e);
    }
  }

  /** Cuts the grid into grids of the dimensions that remain. Every rank calls this. */
  public CartComm sub(boolean[] remainDims) throws MPIException {
    try {
      CartComm part = new CartComm(grid.keep(remainDims));
      return adopt(part, team().split(grid.corner(team().rank(), remainDims), 0));
    } catch (RuntimeException e) {
      throw raise("sub", e);
    }
  }

  /** Returns the rank that this one would have in such a grid, or {@link MPI#UNDEFINED}. */
  public int map(int[] dims, boolean[] periods) throws MPIException {
    try {
      int rank = team().rank();
      return rank < CartShape.of(dims, periods, team().size()).size() ? rank : MPI.UNDEFINED;
    } catch (MpiError e) {
      throw raise("map", e);
    }
  }

  /** Replaces the zeros in {@code dims} by balanced lengths, so that the product is the nodes. */
  public static void createDims(int nnodes, int[] dims) throws MPIException {
    try {
      MpiJob.check();
      CartShape.balance(nnodes, dims);
    } catch (MpiError e) {
      throw new MPIException(MpiJob.raise(Errors.describe("createDims", e)));
    }
  }
}
