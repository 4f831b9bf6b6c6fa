package dev.ucc.tools.launch;

import dev.ucc.managed.protocol.Limits;
import dev.ucc.tools.hosts.RankPlacement;
import dev.ucc.tools.program.Invocation;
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
    Recovery recovery) {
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

  /** Returns the number of ranks. */
  public int ranks() {
    return placement.ranks();
  }
}
