package dev.ucc.tools.launch;

import dev.ucc.managed.protocol.Limits;
import dev.ucc.tools.hosts.RankPlacement;
import dev.ucc.tools.program.Invocation;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A job to run.
 *
 * @param tagOutput whether each line of output starts with its rank
 * @param timeout how long the ranks may run
 * @param grace how long ranks have between TERM and KILL
 */
public record Job(
    RankPlacement placement,
    Invocation invocation,
    Remoting remoting,
    boolean tagOutput,
    Optional<Duration> timeout,
    Duration grace,
    Binding binding,
    Recovery recovery,
    Observation observation) {
  /**
   * How people look inside the job.
   *
   * @param dashboard where to serve it
   * @param outputFolder where each rank gets a log
   * @param debugRank the rank that waits for a debugger, or -1
   */
  public record Observation(
      Optional<InetSocketAddress> dashboard,
      Optional<Path> trace,
      boolean profile,
      Optional<Path> outputFolder,
      int debugRank,
      int debugPort) {
    /** Nothing is asked for. */
    public static final Observation NONE =
        new Observation(Optional.empty(), Optional.empty(), false, Optional.empty(), -1, 0);
  }

  /**
   * What follows a rank's failure.
   *
   * @param maxRestarts how often a rank may be started again
   * @param keepGoing whether the other ranks may run on for as long as they like
   * @param lighthouse the limits of the launcher's own lighthouse
   */
  public record Recovery(int maxRestarts, boolean keepGoing, Limits lighthouse) {
    /** The job fails. */
    public static final Recovery NONE = new Recovery(0, false, Limits.DEFAULT);
  }

  /**
   * How other hosts are treated.
   *
   * @param ssh the command that reaches one; empty for the usual
   * @param silence how long one may be silent before it counts as lost
   * @param exported the names of the variables that the user asks them to get
   */
  public record Remoting(List<String> ssh, Duration silence, Set<String> exported) {}

  /**
   * Returns the same job, observed in that way. Under a debugger, no member counts as silent or
   * late.
   */
  public Job with(Observation wanted) {
    long year = Duration.ofDays(365).toNanos();
    Recovery patient =
        wanted.debugRank() < 0
            ? recovery
            : new Recovery(
                recovery.maxRestarts(),
                recovery.keepGoing(),
                new Limits(recovery.lighthouse().minReplicas(), year, year));
    return new Job(
        placement, invocation, remoting, tagOutput, timeout, grace, binding, patient, wanted);
  }

  /** Returns the number of ranks. */
  public int ranks() {
    return placement.ranks();
  }
}
