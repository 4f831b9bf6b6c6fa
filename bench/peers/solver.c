/* mpi/Solver.java in C. Arguments: SIDE SOLVES. Prints the iterations, a checksum and the seconds. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

static int rank, size, side, rows, width;

static void exchange(double *vector) {
  int up = rank > 0 ? rank - 1 : MPI_PROC_NULL, down = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
  MPI_Sendrecv(vector + width + 1, side, MPI_DOUBLE, up, 0,
               vector + (rows + 1) * width + 1, side, MPI_DOUBLE, down, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(vector + rows * width + 1, side, MPI_DOUBLE, down, 1,
               vector + 1, side, MPI_DOUBLE, up, 1, WORLD, MPI_STATUS_IGNORE);
}

static double total(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, WORLD);
  return value;
}

static double multiply(const double *p, double *q) {
  double dot = 0;
  for (int i = 1; i <= rows; i++) {
    for (int k = i * width + 1; k <= i * width + side; k++) {
      dot += p[k] * (q[k] = 4 * p[k] - p[k - 1] - p[k + 1] - p[k - width] - p[k + width]);
    }
  }
  return dot;
}

static double step(double *x, double *r, const double *p, const double *q, double alpha) {
  double dot = 0;
  for (int k = width; k < (rows + 1) * width; k++) {
    x[k] += alpha * p[k];
    r[k] -= alpha * q[k];
    dot += r[k] * r[k];
  }
  return dot;
}

static void turn(double *p, const double *r, double beta) {
  for (int k = width; k < (rows + 1) * width; k++) p[k] = r[k] + beta * p[k];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  side = atoi(argv[1]);
  rows = side / size;
  width = side + 2;
  int solves = atoi(argv[2]), points = (rows + 2) * width, iterations = 0;
  double start = MPI_Wtime(), checksum = 0;
  for (int solve = 0; solve < solves; solve++) {
    double *x = calloc(points, sizeof(double)), *r = calloc(points, sizeof(double));
    double *p = calloc(points, sizeof(double)), *q = calloc(points, sizeof(double));
    double residual = 0;
    for (int i = 1; i <= rows; i++) {
      for (int j = 1; j <= side; j++) {
        int k = i * width + j;
        p[k] = r[k] = 1 + (rank * rows + i + 3 * j + solve) % 5;
        residual += r[k] * r[k];
      }
    }
    for (residual = total(residual); residual > 1e-16; iterations++) {
      exchange(p);
      double alpha = residual / total(multiply(p, q));
      double next = total(step(x, r, p, q, alpha));
      turn(p, r, next / residual);
      residual = next;
    }
    for (int k = 0; k < points; k++) checksum += x[k];
    free(x);
    free(r);
    free(p);
    free(q);
  }
  checksum = total(checksum);
  if (rank == 0) printf("%d %.6e %.3f\n", iterations, checksum, MPI_Wtime() - start);
  return MPI_Finalize();
}
