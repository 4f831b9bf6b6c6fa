package dev.ucc.tools.perf;

import dev.ucc.Buffer;
import dev.ucc.CollectiveKind;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.UccException;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Times an experiment on a team. Every member runs it, and gets the same measurements. */
public final class Benchmark {
  /** The first size also waits for lazy init and for the JIT compiler. */
  private static final long FIRST_WARM_UP_NANOS = 1_500_000_000;

  private static final long WARM_UP_NANOS = 150_000_000;
  private static final long TIMED_NANOS = 150_000_000;
  private static final long FEWEST_CALLS = 3;

  private final Experiment experiment;
  private final Team team;
  private final boolean separatesCalls;

  /** Takes an experiment that has passed {@link Experiment#check}. */
  public Benchmark(Experiment experiment, Team team) {
    this.experiment = experiment;
    this.team = team;
    separatesCalls =
        !experiment.flow().holdsAll() && !experiment.kind().equals(CollectiveKind.BARRIER);
  }

  /**
   * Measures each size in turn.
   *
   * @throws UccException on every rank, if a result is wrong on any
   */
  public void run(Consumer<Measurement> listener) {
    try (Workload workload = new Workload(experiment, team)) {
      long warmUpNanos = FIRST_WARM_UP_NANOS;
      for (long count : experiment.blockCounts(team.size())) {
        listener.accept(measure(workload, count, warmUpNanos));
        warmUpNanos = WARM_UP_NANOS;
      }
    }
  }

  private Measurement measure(Workload workload, long count, long warmUpNanos) {
    Runnable call = experiment.mode().call(team, workload.collective(count));
    String algorithm = algorithmOf(call);
    long calls = warmUp(call, warmUpNanos, TIMED_NANOS, FEWEST_CALLS);
    workload.wipe(count);
    double[] micros = new double[team.size()];
    team.allgather(Buffer.of(new double[] {time(call, calls) / 1e3 / calls}), Buffer.of(micros));
    long bytes = experiment.bytes(count, team.size());
    check(workload.firstWrong(count), bytes, algorithm);
    DoubleSummaryStatistics times = Arrays.stream(micros).summaryStatistics();
    return new Measurement(
        bytes, calls, times.getAverage(), times.getMin(), times.getMax(), algorithm);
  }

  /** Makes one call, and returns what served it, as in {@code tcp/ring}. */
  String algorithmOf(Runnable call) {
    Map<String, Long> before = team.context().statistics().callsByAlgorithm();
    call.run();
    return team.context().statistics().callsByAlgorithm().entrySet().stream()
        .filter(entry -> entry.getValue() > before.getOrDefault(entry.getKey(), 0L))
        .map(entry -> entry.getKey().substring(entry.getKey().indexOf('/') + 1))
        .findFirst()
        .orElse("unknown");
  }

  /**
   * Runs batches that grow to a fifth of the timed run, and returns the number of calls to time.
   */
  long warmUp(Runnable call, long warmUpNanos, long timedNanos, long fewestCalls) {
    if (experiment.iterations() > 0) {
      var _ = time(call, experiment.iterations());
      return experiment.iterations();
    }
    long spentNanos = 0;
    for (long batch = 1; ; ) {
      long startNanos = System.nanoTime();
      var _ = time(call, batch);
      long nanos = Math.max(1, team.allreduce(System.nanoTime() - startNanos, ReduceOp.MAX));
      spentNanos += nanos;
      if (spentNanos >= warmUpNanos) {
        return Math.max(fewestCalls, batch * timedNanos / nanos);
      }
      batch *= nanos < timedNanos / 10 ? 2 : 1;
    }
  }

  /** Returns the nanoseconds that this rank spends in so many calls. */
  long time(Runnable call, long calls) {
    // Where a rank could run ahead into the next call, a barrier holds it, off the clock.
    long callsInARow = separatesCalls ? 1 : calls;
    long nanos = 0;
    for (long done = 0; done < calls; done += callsInARow) {
      team.barrier();
      long startNanos = System.nanoTime();
      for (long i = 0; i < callsInARow; i++) {
        call.run();
      }
      nanos += System.nanoTime() - startNanos;
    }
    return nanos;
  }

  /** Throws on every rank, if any has found a wrong element. */
  void check(OptionalLong firstWrong, long bytes, String algorithm) {
    long[] elements = new long[team.size()];
    team.allgather(Buffer.of(new long[] {firstWrong.orElse(-1)}), Buffer.of(elements));
    for (int rank = 0; rank < elements.length; rank++) {
      if (elements[rank] >= 0) {
        throw new UccException(
            "%s of %s bytes by %s gave a wrong result: element %s on rank %s"
                .formatted(experiment.kind(), bytes, algorithm, elements[rank], rank));
      }
    }
  }
}
