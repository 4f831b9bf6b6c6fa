package dev.ucc.tools.perf;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Times several algorithms at one size. They take turns in short batches, so that a change in the
 * cluster's speed hits all alike. Every rank runs this, and gets the same outcome.
 */
final class AlgorithmTimes {
  private static final int ROUNDS = 9;
  private static final long BATCH_NANOS = 5_000_000;
  private static final int MOST_GROWTH = 16;

  /** An algorithm that is so many times slower in each of the first rounds drops out. */
  private static final int HOPELESS = 2;

  private static final int FIRST_ROUNDS = 3;

  /** A team that is set up to use {@code way}, as in {@code tcp/ring}, wherever it can. */
  record Entrant(String way, Team team) {}

  /** What serves the size now, and each entrant's gain over that. */
  record Outcome(String present, List<Gain> gains) {}

  private final Experiment experiment;
  private final Workload workload;
  private final long count;
  private final Collective collective;

  AlgorithmTimes(Experiment experiment, Workload workload, long count) {
    this.experiment = experiment;
    this.workload = workload;
    this.count = count;
    collective = workload.collective(count);
  }

  /**
   * Runs the heat.
   *
   * @param present a team with the settings as they are
   * @param warmUpNanos how long each runs before it is timed
   * @throws dev.ucc.UccException if any gives a wrong result
   */
  Outcome run(Team present, List<Entrant> entrants, long warmUpNanos) {
    Runner holder = new Runner(present);
    List<Runner> all = entrants.stream().map(entrant -> new Runner(entrant.team())).toList();
    List<Runner> running = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).way.equals(entrants.get(i).way()) && !all.get(i).way.equals(holder.way)) {
        running.add(all.get(i));
      }
    }
    running.add(holder);
    if (running.size() > 1) {
      running.forEach(runner -> runner.warmUp(warmUpNanos));
    }
    for (int round = 0; round < ROUNDS && running.size() > 1; round++) {
      for (int turn = 0; turn < running.size(); turn++) {
        running.get((round + turn) % running.size()).time(round);
      }
      if (round == FIRST_ROUNDS - 1) {
        running.removeIf(runner -> runner.isFarBehind(holder));
      }
    }
    List<Gain> gains = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Gain untimed = entrants.get(i).way().equals(holder.way) ? Gain.PRESENT : Gain.NONE;
      gains.add(running.contains(all.get(i)) ? Gain.of(holder.nanos, all.get(i).nanos) : untimed);
    }
    return new Outcome(holder.way, gains);
  }

  /** One team's calls, and their times on the slowest rank. */
  private final class Runner {
    private final Team team;
    private final Benchmark benchmark;
    private final Runnable call;
    private final String way;
    private final double[] nanos = new double[ROUNDS];
    private long calls;

    Runner(Team team) {
      this.team = team;
      benchmark = new Benchmark(experiment, team);
      call = experiment.mode().call(team, collective);
      way = benchmark.algorithmOf(call);
    }

    void warmUp(long warmUpNanos) {
      calls = benchmark.warmUp(call, warmUpNanos, BATCH_NANOS, 1);
    }

    void time(int round) {
      // The last round that all take part in is checked.
      boolean checked = round == FIRST_ROUNDS - 1;
      if (checked) {
        workload.wipe(count);
      }
      long startNanos = System.nanoTime();
      long[] inCallsAndInAll = {benchmark.time(call, calls), System.nanoTime() - startNanos};
      team.allreduce(Buffer.of(inCallsAndInAll), ReduceOp.MAX);
      nanos[round] = (double) Math.max(1, inCallsAndInAll[0]) / calls;
      // A disturbed warm-up leaves too few calls for a fair batch.
      calls *= Math.clamp(BATCH_NANOS / Math.max(1, inCallsAndInAll[1]), 1, MOST_GROWTH);
      if (checked) {
        benchmark.check(workload.firstWrong(count), experiment.bytes(count, team.size()), way);
      }
    }

    boolean isFarBehind(Runner holder) {
      double holdersWorst = Arrays.stream(holder.nanos, 0, FIRST_ROUNDS).max().orElseThrow();
      return Arrays.stream(nanos, 0, FIRST_ROUNDS).allMatch(own -> own > HOPELESS * holdersWorst);
    }
  }
}
