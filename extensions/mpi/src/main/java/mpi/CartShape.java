package mpi;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A Cartesian shape, whose ranks count in row-major order. Immutable. */
final class CartShape {
  private final int[] dims;
  private final boolean[] periods;

  private CartShape(int[] dims, boolean[] periods) {
    this.dims = dims;
    this.periods = periods;
  }

  /** Checks a shape that may take up to the given number of ranks. */
  static CartShape of(int[] dims, boolean[] periods, int ranks) throws MPIException {
    CartShape grid =
        new CartShape(
            Errors.given(MPI.ERR_ARG, "array of dimensions", dims).clone(),
            Errors.given(MPI.ERR_ARG, "array of periods", periods).clone());
    grid.checkLength("periods", periods.length);
    long size = 1;
    for (int length : grid.dims) {
      size *= length;
      if (length < 1) {
        throw new MPIException(
            MPI.ERR_DIMS, "the dimensions are " + Arrays.toString(dims) + "; each must be above 0");
      } else if (size > ranks) {
        throw new MPIException(
            MPI.ERR_ARG,
            "a grid of %s needs more than these %d ranks".formatted(Arrays.toString(dims), ranks));
      }
    }
    return grid;
  }

  int size() {
    return IntStream.of(dims).reduce(1, (a, b) -> a * b);
  }

  int length(int dimension) {
    return dims[dimension];
  }

  boolean wraps(int dimension) {
    return periods[dimension];
  }

  int[] coords(int rank) {
    int[] coords = new int[dims.length];
    int rest = rank;
    for (int d = dims.length - 1; d >= 0; d--) {
      coords[d] = rest % dims[d];
      rest /= dims[d];
    }
    return coords;
  }

  int rank(int[] coords) throws MPIException {
    checkLength("coordinates", Errors.given(MPI.ERR_ARG, "array of coordinates", coords).length);
    int rank = 0;
    for (int d = 0; d < dims.length; d++) {
      if (isOutside(d, coords[d])) {
        throw new MPIException(
            MPI.ERR_ARG,
            "coordinate %d is outside dimension %d, which has %d ranks and is not periodic"
                .formatted(coords[d], d, dims[d]));
      }
      rank = rank * dims[d] + Math.floorMod(coords[d], dims[d]);
    }
    return rank;
  }

  /** Returns the rank some steps along a dimension, or {@link MPI#PROC_NULL} beyond an edge. */
  int neighbour(int rank, int dimension, long steps) throws MPIException {
    if (dimension < 0 || dimension >= dims.length) {
      throw new MPIException(
          MPI.ERR_DIMS,
          "direction %d is outside this grid of %d dimensions".formatted(dimension, dims.length));
    }
    int[] coords = coords(rank);
    long moved = coords[dimension] + steps;
    coords[dimension] = Math.floorMod(moved, dims[dimension]);
    return isOutside(dimension, moved) ? MPI.PROC_NULL : rank(coords);
  }

  /** Returns the shape of the dimensions that are kept. */
  CartShape keep(boolean[] kept) throws MPIException {
    checkLength("flags", Errors.given(MPI.ERR_ARG, "array of flags", kept).length);
    int[] which = IntStream.range(0, dims.length).filter(d -> kept[d]).toArray();
    CartShape part = new CartShape(new int[which.length], new boolean[which.length]);
    for (int d = 0; d < which.length; d++) {
      part.dims[d] = dims[which[d]];
      part.periods[d] = periods[which[d]];
    }
    return part;
  }

  /** Returns the first of the ranks that differ from the given one only in kept dimensions. */
  int corner(int rank, boolean[] kept) throws MPIException {
    int[] coords = coords(rank);
    Arrays.setAll(coords, d -> kept[d] ? 0 : coords[d]);
    return rank(coords);
  }

  /**
   * Replaces the zeros so that the product is {@code nodes}. Each prime factor, from the largest
   * down, goes to the shortest dimension so far; this gives the shapes that Open MPI gives.
   */
  static void balance(int nodes, int[] dims) throws MPIException {
    if (nodes < 1) {
      throw new MPIException(MPI.ERR_DIMS, "there are " + nodes + " nodes; it must be 1 or more");
    }
    int rest = nodes;
    int open = 0;
    for (int length : Errors.given(MPI.ERR_ARG, "array of dimensions", dims)) {
      if (length < 0 || (length > 0 && rest % length != 0)) {
        throw cannotFill(nodes, dims);
      }
      rest /= Math.max(length, 1);
      open += length == 0 ? 1 : 0;
    }
    if (open == 0 && rest > 1) {
      throw cannotFill(nodes, dims);
    }
    int[] lengths = new int[open];
    Arrays.fill(lengths, 1);
    while (rest > 1) {
      int factor = largestPrimeFactor(rest);
      rest /= factor;
      lengths[0] *= factor;
      Arrays.sort(lengths);
    }
    for (int d = 0; d < dims.length; d++) {
      if (dims[d] == 0) {
        dims[d] = lengths[--open];
      }
    }
  }

  private static int largestPrimeFactor(int number) {
    int rest = number;
    int divisor = 2;
    while (divisor <= rest / divisor) {
      if (rest % divisor == 0) {
        rest /= divisor;
      } else {
        divisor++;
      }
    }
    return rest;
  }

  private static MPIException cannotFill(int nodes, int[] dims) {
    return new MPIException(
        MPI.ERR_DIMS,
        "%d nodes cannot fill a grid of %s, where 0 is a length to choose"
            .formatted(nodes, Arrays.toString(dims)));
  }

  private boolean isOutside(int dimension, long coordinate) {
    return !periods[dimension] && (coordinate < 0 || coordinate >= dims[dimension]);
  }

  private void checkLength(String what, int length) throws MPIException {
    if (length < dims.length) {
      throw new MPIException(
          MPI.ERR_ARG, "there are %d %s for %d dimensions".formatted(length, what, dims.length));
    }
  }
}
