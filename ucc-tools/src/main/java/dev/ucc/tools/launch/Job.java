package dev.ucc.tools.launch;

import dev.ucc.tools.program.Invocation;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A job to run.
 *
 * @param tagOutput whether each line of output starts with its rank
 * @param timeout how long the ranks may run
 * @param cpusPerRank how many CPUs to bind each rank to; if empty, an even share
 * @param maxRestarts how often each rank may be started again after it has failed
 */
public record Job(
    int ranks,
    Invocation invocation,
    boolean tagOutput,
    Optional<Duration> timeout,
    OptionalInt cpusPerRank,
    int maxRestarts) {
  /** As {@link #cpusPerRank}: leave every rank free to use all CPUs. */
  public static final int ALL_CPUS = 0;

  /** Returns this job with another limit on restarts. */
  public Job withMaxRestarts(int limit) {
    return new Job(ranks, invocation, tagOutput, timeout, cpusPerRank, limit);
  }
}
