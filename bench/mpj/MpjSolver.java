import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The solver through MPJ Express's API, for `bench/mpj/run`. Arguments: SIDE SOLVES. */
public final class MpjSolver extends Solver<MPIException> {
  private final int up;
  private final int down;

  private MpjSolver(int rank, int ranks, int side) {
    super(rank, ranks, side);
    up = rank > 0 ? rank - 1 : MPI.PROC_NULL;
    down = rank < ranks - 1 ? rank + 1 : MPI.PROC_NULL;
  }

  public static void main(String[] args) {
    String[] own = MPI.Init(args);
    int side = Integer.parseInt(own[0]);
    int solves = Integer.parseInt(own[1]);
    new MpjSolver(MPI.COMM_WORLD.Rank(), MPI.COMM_WORLD.Size(), side).run(solves);
    MPI.Finalize();
  }

  @Override
  void exchange(double[] vector) {
    shift(vector, 1, up, rows + 1, down);
    shift(vector, rows, down, 0, up);
  }

  /** MPJ Express cannot send to PROC_NULL. */
  private void shift(double[] vector, int sentRow, int to, int receivedRow, int from) {
    Request send =
        to < 0 ? null : MPI.COMM_WORLD.Isend(vector, rowStart(sentRow), side, MPI.DOUBLE, to, 0);
    if (from >= 0) {
      MPI.COMM_WORLD.Recv(vector, rowStart(receivedRow), side, MPI.DOUBLE, from, 0);
    }
    if (send != null) {
      send.Wait();
    }
  }

  @Override
  double total(double own) {
    double[] sum = {0};
    MPI.COMM_WORLD.Allreduce(new double[] {own}, 0, sum, 0, 1, MPI.DOUBLE, MPI.SUM);
    return sum[0];
  }
}
