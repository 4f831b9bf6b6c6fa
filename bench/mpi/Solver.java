import java.util.Locale;

/**
 * Conjugate gradients for Poisson's equation on a square grid, whose rows the ranks share evenly. A
 * subclass does the communication. peers/solver.c is the same in C.
 *
 * <p>A vector holds this rank's rows within a border of one point. The border is zero at the grid's
 * edge, and elsewhere a copy of the neighbouring rank's row.
 *
 * @param <E> what the communication throws
 */
abstract class Solver<E extends Exception> {
  /** The squared residual at which a solve ends. */
  private static final double TOLERANCE = 1e-16;

  final int rank;
  final int side;
  final int rows;
  private final int width;

  Solver(int rank, int ranks, int side) {
    this.rank = rank;
    this.side = side;
    rows = side / ranks;
    width = side + 2;
  }

  /** Copies the neighbouring ranks' nearest rows into the border. */
  abstract void exchange(double[] vector) throws E;

  /** Returns the sum over all ranks. */
  abstract double total(double own) throws E;

  /** Returns the index at which a row starts: the border above is row 0. */
  final int rowStart(int row) {
    return row * width + 1;
  }

  /**
   * Solves for several right-hand sides, and prints the iterations, a checksum and the seconds.
   *
   * <p>The loops here decide when the JIT compiles this method, with the communication inlined.
   * Moving them out changes what is measured.
   */
  final void run(int solves) throws E {
    long startNanos = System.nanoTime();
    int points = (rows + 2) * width;
    int iterations = 0;
    double checksum = 0;
    for (int solve = 0; solve < solves; solve++) {
      double[] x = new double[points]; // The solution.
      double[] r = new double[points]; // The residual.
      double[] p = new double[points]; // The direction of search.
      double[] q = new double[points]; // The matrix times p.
      double residual = 0;
      for (int i = 1; i <= rows; i++) {
        for (int j = 1; j <= side; j++) {
          int k = i * width + j;
          r[k] = 1 + (rank * rows + i + 3 * j + solve) % 5;
          p[k] = r[k];
          residual += r[k] * r[k];
        }
      }
      for (residual = total(residual); residual > TOLERANCE; iterations++) {
        exchange(p);
        double alpha = residual / total(multiply(p, q));
        double next = total(step(x, r, p, q, alpha));
        turn(p, r, next / residual);
        residual = next;
      }
      for (double value : x) {
        checksum += value;
      }
    }
    checksum = total(checksum);
    if (rank == 0) {
      double seconds = (System.nanoTime() - startNanos) / 1e9;
      System.out.printf(Locale.ROOT, "%d %.6e %.3f%n", iterations, checksum, seconds);
    }
  }

  /** Sets q to the matrix times p, and returns this rank's part of their dot product. */
  private double multiply(double[] p, double[] q) {
    double dot = 0;
    for (int i = 1; i <= rows; i++) {
      for (int k = i * width + 1; k <= i * width + side; k++) {
        dot += p[k] * (q[k] = 4 * p[k] - p[k - 1] - p[k + 1] - p[k - width] - p[k + width]);
      }
    }
    return dot;
  }

  /** Moves x along p, and returns this rank's part of the new squared residual. */
  private double step(double[] x, double[] r, double[] p, double[] q, double alpha) {
    double dot = 0;
    for (int k = width; k < (rows + 1) * width; k++) {
      x[k] += alpha * p[k];
      r[k] -= alpha * q[k];
      dot += r[k] * r[k];
    }
    return dot;
  }

  /** Sets p to the next direction. */
  private void turn(double[] p, double[] r, double beta) {
    for (int k = width; k < (rows + 1) * width; k++) {
      p[k] = r[k] + beta * p[k];
    }
  }
}
