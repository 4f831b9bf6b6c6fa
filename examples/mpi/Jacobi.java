// Finds the heat in a square plate whose top edge is at 100 and whose other edges are at 0. Each
// rank owns a block of the plate, with a halo of its neighbours' cells around it.
//
//   bin/uccrun -n 4 examples/mpi/Jacobi.java [cells a side]

import mpi.CartComm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShiftParms;

static final double TOLERANCE = 1e-5;

CartComm grid;

void main(String[] args) throws MPIException {
  MPI.Init(args);
  int side = args.length > 0 ? Integer.parseInt(args[0]) : 49;
  int[] dims = new int[2];
  CartComm.createDims(MPI.COMM_WORLD.getSize(), dims);
  if (side < dims[0]) {
    throw new IllegalArgumentException("these ranks need at least " + dims[0] + " cells a side");
  }
  grid = MPI.COMM_WORLD.createCart(dims, new boolean[2], false);
  int[] at = grid.getCoords(grid.getRank());
  int top = side * at[0] / dims[0];
  int left = side * at[1] / dims[1];
  int rows = side * (at[0] + 1) / dims[0] - top;
  int columns = side * (at[1] + 1) / dims[1] - left;
  int width = columns + 2;

  Datatype row = Datatype.createContiguous(columns, MPI.DOUBLE);
  Datatype column = Datatype.createVector(rows, 1, width, MPI.DOUBLE);
  row.commit();
  column.commit();

  double[] heat = new double[(rows + 2) * width];
  Arrays.fill(heat, 0, width, top == 0 ? 100 : 0);
  double[] next = heat.clone();
  double[] change = new double[1];
  int sweeps = 0;
  do {
    exchange(heat, 0, row, width + 1, rows, width);
    exchange(heat, 1, column, width + 1, columns, 1);
    change[0] = 0;
    for (int y = 1; y <= rows; y++) {
      for (int i = y * width + 1; i <= y * width + columns; i++) {
        next[i] = (heat[i - width] + heat[i + width] + heat[i - 1] + heat[i + 1]) / 4;
        change[0] = Math.max(change[0], Math.abs(next[i] - heat[i]));
      }
    }
    double[] old = heat;
    heat = next;
    next = old;
    sweeps++;
    grid.allReduce(change, 1, MPI.DOUBLE, MPI.MAX); // Unlike a sum, it is exact in any order.
  } while (change[0] > TOLERANCE);

  int y = side / 2 - top + 1;
  int x = side / 2 - left + 1;
  if (y >= 1 && y <= rows && x >= 1 && x <= columns) {
    IO.println(sweeps + " sweeps, last change " + change[0] + ", centre " + heat[y * width + x]);
  }
  MPI.Finalize();
}

/** Swaps edges with both neighbours along an axis. At the plate's rim, a neighbour is PROC_NULL. */
void exchange(double[] heat, int axis, Datatype edge, int first, int cells, int step)
    throws MPIException {
  ShiftParms shift = grid.shift(axis, 1);
  int last = first + (cells - 1) * step;
  pass(heat, edge, last, shift.getRankDest(), first - step, shift.getRankSource());
  pass(heat, edge, first, shift.getRankSource(), last + step, shift.getRankDest());
}

void pass(double[] heat, Datatype edge, int out, int to, int in, int from) throws MPIException {
  grid.sendRecv(MPI.slice(heat, out), 1, edge, to, 0, MPI.slice(heat, in), 1, edge, from, 0);
}
