package dev.ucc.managed.protocol;

import java.util.List;

/**
 * What a lighthouse knows at one moment.
 *
 * @param quorumId the last quorum's, or 0
 * @param step the step that the job has reached
 * @param rows the connected members, by name
 * @param waitingFor why no quorum forms or no step is decided; empty if nobody waits
 * @param history the latest quorums and their ends, oldest first
 */
public record Snapshot(
    long quorumId, long step, List<Row> rows, String waitingFor, List<Change> history) {
  /** A quorum that has formed, or has ended with a failure. */
  public record Change(long ageNanos, boolean failure, String text) {}

  /** A member, the step of its state or -1, and what it is doing. */
  public record Row(String name, long step, boolean inQuorum, String activity) {}
}
