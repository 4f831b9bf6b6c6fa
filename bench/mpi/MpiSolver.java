import mpi.MPI;
import mpi.MPIException;

/** The solver through mpi.*, as `bench/compare program` runs it. Arguments: SIDE SOLVES. */
public final class MpiSolver extends Solver<MPIException> {
  private final int up;
  private final int down;
  private final double[] out;
  private final double[] in;

  private MpiSolver(int rank, int ranks, int side) {
    super(rank, ranks, side);
    up = rank > 0 ? rank - 1 : MPI.PROC_NULL;
    down = rank < ranks - 1 ? rank + 1 : MPI.PROC_NULL;
    out = new double[side];
    in = new double[side];
  }

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    int side = Integer.parseInt(args[0]);
    int solves = Integer.parseInt(args[1]);
    new MpiSolver(MPI.COMM_WORLD.getRank(), MPI.COMM_WORLD.getSize(), side).run(solves);
    MPI.Finalize();
  }

  @Override
  void exchange(double[] vector) throws MPIException {
    System.arraycopy(vector, rowStart(1), out, 0, side);
    MPI.COMM_WORLD.sendRecv(out, side, MPI.DOUBLE, up, 0, in, side, MPI.DOUBLE, down, 0);
    if (down != MPI.PROC_NULL) {
      System.arraycopy(in, 0, vector, rowStart(rows + 1), side);
    }
    System.arraycopy(vector, rowStart(rows), out, 0, side);
    MPI.COMM_WORLD.sendRecv(out, side, MPI.DOUBLE, down, 1, in, side, MPI.DOUBLE, up, 1);
    if (up != MPI.PROC_NULL) {
      System.arraycopy(in, 0, vector, rowStart(0), side);
    }
  }

  @Override
  double total(double own) throws MPIException {
    double[] sum = {own};
    MPI.COMM_WORLD.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
    return sum[0];
  }
}
