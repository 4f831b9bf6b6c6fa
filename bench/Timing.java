import dev.ucc.ReduceOp;
import dev.ucc.Team;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/** What the small benchmarks share. Every rank of the team makes the same calls. */
final class Timing {
  private static final double WARM_UP_SECONDS = 2;
  private static final double BATCH_SECONDS = 0.02;
  private static final int TURNS = 21;

  private Timing() {}

  /** Returns what times a batch of calls, in seconds a call on the slowest rank. */
  static DoubleSupplier batches(Team team, Runnable call) {
    long[] calls = {1};
    return () -> {
      long count = calls[0];
      double seconds =
          seconds(
              team,
              () -> {
                for (long i = 0; i < count; i++) {
                  call.run();
                }
              });
      calls[0] *= seconds < BATCH_SECONDS ? 2 : 1;
      return seconds / count;
    };
  }

  /** Starts the ranks together, and returns the slowest one's time. */
  static double seconds(Team team, Runnable work) {
    team.barrier();
    long startNanos = System.nanoTime();
    work.run();
    return team.allreduce(System.nanoTime() - startNanos, ReduceOp.MAX) / 1e9;
  }

  /**
   * Returns each measurement's median, after warming up. They take turns, so that a change in the
   * machine's speed hits all alike.
   */
  static double[] medians(Team team, DoubleSupplier... measurements) {
    for (double warmed = 0; warmed < WARM_UP_SECONDS; ) {
      for (DoubleSupplier measurement : measurements) {
        long startNanos = System.nanoTime();
        var _ = measurement.getAsDouble();
        warmed += team.allreduce(System.nanoTime() - startNanos, ReduceOp.MAX) / 1e9;
      }
    }
    double[][] values = new double[measurements.length][TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
      for (int i = 0; i < measurements.length; i++) {
        values[i][turn] = measurements[i].getAsDouble();
      }
    }
    return Arrays.stream(values)
        .mapToDouble(each -> Arrays.stream(each).sorted().toArray()[TURNS / 2])
        .toArray();
  }

  /** Prints a line on rank 0. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not in the JDK.
  static void print(Team team, String format, Object... values) {
    if (team.rank() == 0) {
      System.out.println(String.format(Locale.ROOT, format, values));
    }
  }
}
