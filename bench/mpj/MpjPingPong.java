import java.util.Arrays;
import java.util.Locale;
import mpi.MPI;

/** Prints the median one-way time of 64 bytes between two ranks, after a warm-up. */
public final class MpjPingPong {
  private static final int BATCHES = 40;
  private static final int ROUNDS = 5000;

  private MpjPingPong() {}

  public static void main(String[] args) {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.Rank();
    double[] message = new double[8];
    double[] micros = new double[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
      long start = System.nanoTime();
      for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        if (turn % 2 == rank) {
          MPI.COMM_WORLD.Send(message, 0, message.length, MPI.DOUBLE, 1 - rank, 0);
        } else {
          MPI.COMM_WORLD.Recv(message, 0, message.length, MPI.DOUBLE, 1 - rank, 0);
        }
      }
      micros[batch] = (System.nanoTime() - start) / 1e3 / (2 * ROUNDS);
    }
    Arrays.sort(micros, BATCHES / 2, BATCHES);
    if (rank == 0) {
      System.out.printf(Locale.ROOT, "one way in %.2f us%n", micros[3 * BATCHES / 4]);
    }
    MPI.Finalize();
  }
}
