package mpi;

import dev.ucc.mpi.core.CartShape;
import dev.ucc.mpi.core.Errors;
import dev.ucc.mpi.core.MpiError;

/** A communicator whose ranks form a grid, in row-major order. */
public class Cartcomm extends Intracomm {
  private final CartShape grid;

  Cartcomm(CartShape grid) {
    this.grid = grid;
  }

  @Override
  Comm blank() {
    return new Cartcomm(grid);
  }

  @Override
  public int Topo_test() {
    return MPI.CART;
  }

  /** Returns the grid's shape, and this rank's coordinates. */
  public CartParms Get() {
    return new CartParms(grid, team("Get").rank());
  }

  /** Returns the rank at some coordinates. They wrap around in a periodic dimension. */
  public int Rank(int[] coords) {
    return attempt("Rank", () -> grid.rank(coords));
  }

  /** Returns a rank's coordinates. */
  public int[] Coords(int rank) {
    return attempt(
        "Coords",
        () -> {
          Errors.rank(MpiError.ERR_RANK, "rank", rank, grid.size());
          return grid.coords(rank);
        });
  }

  /** Returns the ranks {@code disp} steps before and after this one along a dimension. */
  public ShiftParms Shift(int direction, int disp) {
    return attempt(
        "Shift",
        () -> new ShiftParms(neighbour(direction, -(long) disp), neighbour(direction, disp)));
  }

  private int neighbour(int direction, long steps) {
    return Values.fromCore(grid.neighbour(team().rank(), direction, steps));
  }

  /** Cuts the grid into grids of the dimensions that remain. Every rank calls this. */
  public Cartcomm Sub(boolean[] remainDims) {
    return attempt(
        "Sub",
        () ->
            derive(
                new Cartcomm(grid.keep(remainDims)),
                team(),
                grid.corner(team().rank(), remainDims),
                0));
  }

  /** Returns the rank that this one would have in such a grid, or {@link MPI#UNDEFINED}. */
  public int Map(int[] dims, boolean[] periods) {
    int size = attempt("Map", () -> CartShape.of(dims, periods, team().size()).size());
    return Rank() < size ? Rank() : Values.UNDEFINED;
  }

  /** Replaces the zeros in {@code dims} by balanced lengths, so that the product is the nodes. */
  public static void Dims_create(int nnodes, int[] dims) {
    MPIException.run(() -> CartShape.balance(nnodes, dims));
  }
}
