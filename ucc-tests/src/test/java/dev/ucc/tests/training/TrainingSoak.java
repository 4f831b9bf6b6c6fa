package dev.ucc.tests.training;

import java.io.IOException;
import java.util.function.Consumer;

/**
 * The rounds of {@code scripts/soak --managed}. Ten share a job; jobs take the transports in turn.
 */
public final class TrainingSoak implements AutoCloseable {
  private static final int ROUNDS_A_JOB = 10;

  private volatile TrainingJob crew;

  /** Runs the rounds, and returns how many failed. */
  public int run(long firstSeed, long rounds, Consumer<String> report) throws Exception {
    int failures = 0;
    for (long seed = firstSeed; seed < firstSeed + rounds; seed++) {
      String transport = seed / ROUNDS_A_JOB % 2 == 0 ? "shm" : "tcp";
      String lead = "seed " + seed + ": ";
      try {
        if (crew == null || seed % ROUNDS_A_JOB == 0) {
          close();
          crew = new TrainingJob(transport, transport.equals("tcp") ? network(report) : null);
          crew.start();
        }
        Scenario scenario = Scenario.of(seed, crew.network != null);
        lead += scenario + ", over " + transport + ": ";
        scenario.run(crew);
        report.accept(lead + "all agree at step " + crew.ledger.lastStep());
      } catch (AssertionError e) {
        failures++;
        report.accept(lead + "FAILED: " + e.getMessage());
        close();
      }
    }
    report.accept(rounds + " rounds, " + failures + " failed");
    return failures;
  }

  private static Network network(Consumer<String> report) {
    try {
      return new Network();
    } catch (IOException e) {
      report.accept("this job has no cuts: " + e.getMessage());
      return null;
    }
  }

  @Override
  public synchronized void close() {
    if (crew != null) {
      crew.close();
      crew = null;
    }
  }
}
