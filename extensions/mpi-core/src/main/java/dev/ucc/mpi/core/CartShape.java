package dev.ucc.mpi.core;

import dev.ucc.Team;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A Cartesian shape, whose ranks count in row-major order. Immutable. */
public final class CartShape {
  private final int[] dims;
  private final boolean[] periods;

  private CartShape(int[] dims, boolean[] periods) {
    this.dims = dims;
    this.periods = periods;
  }

  /** Checks a shape that may take up to the given number of ranks. */
  public static CartShape of(int[] dims, boolean[] periods, int ranks) {
    CartShape grid =
        new CartShape(
            Errors.given(MpiError.ERR_ARG, "array of dimensions", dims).clone(),
            Errors.given(MpiError.ERR_ARG, "array of periods", periods).clone());
    grid.checkLength("periods", periods.length);
    long size = 1;
    for (int length : grid.dims) {
      size *= length;
      if (length < 1) {
        throw new MpiError(
            MpiError.ERR_DIMS,
            "the dimensions are " + Arrays.toString(dims) + "; each must be above 0");
      } else if (size > ranks) {
        throw new MpiError(
            MpiError.ERR_ARG,
            "a grid of %s needs more than these %d ranks".formatted(Arrays.toString(dims), ranks));
      }
    }
    return grid;
  }

  public int size() {
    return IntStream.of(dims).reduce(1, (a, b) -> a * b);
  }

  public int length(int dimension) {
    return dims[dimension];
  }

  public boolean wraps(int dimension) {
    return periods[dimension];
  }

  public int[] coords(int rank) {
    int[] coords = new int[dims.length];
    int rest = rank;
    for (int d = dims.length - 1; d >= 0; d--) {
      coords[d] = rest % dims[d];
      rest /= dims[d];
    }
    return coords;
  }

  public int rank(int[] coords) {
    checkLength(
        "coordinates", Errors.given(MpiError.ERR_ARG, "array of coordinates", coords).length);
    int rank = 0;
    for (int d = 0; d < dims.length; d++) {
      if (isOutside(d, coords[d])) {
        throw new MpiError(
            MpiError.ERR_ARG,
            "coordinate %d is outside dimension %d, which has %d ranks and is not periodic"
                .formatted(coords[d], d, dims[d]));
      }
      rank = rank * dims[d] + Math.floorMod(coords[d], dims[d]);
    }
    return rank;
  }

  /** Returns the rank some steps along a dimension, or {@link Team#NO_RANK} beyond an edge. */
  public int neighbour(int rank, int dimension, long steps) {
    if (dimension < 0 || dimension >= dims.length) {
      throw new MpiError(
          MpiError.ERR_DIMS,
          "direction %d is outside this grid of %d dimensions".formatted(dimension, dims.length));
    }
    int[] coords = coords(rank);
    long moved = coords[dimension] + steps;
    coords[dimension] = Math.floorMod(moved, dims[dimension]);
    return isOutside(dimension, moved) ? Team.NO_RANK : rank(coords);
  }

  /**
   * Returns the lower and the upper neighbour in each dimension. Where both are one rank, what goes
   * up must arrive as coming from below, so it is sent first.
   */
  public Neighbours neighbours(int rank) {
    List<Neighbours.Edge> in = new ArrayList<>();
    List<Neighbours.Edge> out = new ArrayList<>();
    for (int d = 0; d < dims.length; d++) {
      Neighbours.Edge lower = new Neighbours.Edge(neighbour(rank, d, -1), 2 * d);
      Neighbours.Edge upper = new Neighbours.Edge(neighbour(rank, d, 1), 2 * d + 1);
      in.addAll(List.of(lower, upper));
      out.addAll(List.of(upper, lower));
    }
    return new Neighbours(in, out);
  }

  /** Returns the shape of the dimensions that are kept. */
  public CartShape keep(boolean[] kept) {
    checkLength("flags", Errors.given(MpiError.ERR_ARG, "array of flags", kept).length);
    int[] which = IntStream.range(0, dims.length).filter(d -> kept[d]).toArray();
    CartShape part = new CartShape(new int[which.length], new boolean[which.length]);
    for (int d = 0; d < which.length; d++) {
      part.dims[d] = dims[which[d]];
      part.periods[d] = periods[which[d]];
    }
    return part;
  }

  /** Returns the first of the ranks that differ from the given one only in kept dimensions. */
  public int corner(int rank, boolean[] kept) {
    int[] coords = coords(rank);
    Arrays.setAll(coords, d -> kept[d] ? 0 : coords[d]);
    return rank(coords);
  }

  /**
   * Replaces the zeros so that the product is {@code nodes}. Each prime factor, from the largest
   * down, goes to the shortest dimension so far; this gives the shapes that Open MPI gives.
   */
  public static void balance(int nodes, int[] dims) {
    if (nodes < 1) {
      throw new MpiError(MpiError.ERR_DIMS, "there are " + nodes + " nodes; it must be 1 or more");
    }
    int rest = nodes;
    int open = 0;
    for (int length : Errors.given(MpiError.ERR_ARG, "array of dimensions", dims)) {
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

  private static MpiError cannotFill(int nodes, int[] dims) {
    return new MpiError(
        MpiError.ERR_DIMS,
        "%d nodes cannot fill a grid of %s, where 0 is a length to choose"
            .formatted(nodes, Arrays.toString(dims)));
  }

  private boolean isOutside(int dimension, long coordinate) {
    return !periods[dimension] && (coordinate < 0 || coordinate >= dims[dimension]);
  }

  private void checkLength(String what, int length) {
    if (length < dims.length) {
      throw new MpiError(
          MpiError.ERR_ARG,
          "there are %d %s for %d dimensions".formatted(length, what, dims.length));
    }
  }
}
