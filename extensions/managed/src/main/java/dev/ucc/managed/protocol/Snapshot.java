package dev.ucc.managed.protocol;

import java.util.List;

/**
 * What a lighthouse knows at one moment.
 *
 * @param quorumId the last quorum's, or 0
 * @param step the step that the job has reached
 * @param rows the connected members, by name
 * @param waitingFor why no quorum forms or no step is decided; empty if nobody waits
 */
public record Snapshot(long quorumId, long step, List<Row> rows, String waitingFor) {
  /** A member, the step of its state or -1, and what it is doing. */
  public record Row(String name, long step, boolean inQuorum, String activity) {}
}
