package dev.ucc.monitor;

/**
 * An operation that a rank has begun, and that has not ended.
 *
 * @param call such as {@code receive from rank 1 with tag 8 on world}
 * @param note what else may explain the wait, or an empty text
 * @param team the team's id
 * @param number a collective's place among the team's, or 0 for a message
 * @param peer for a message, the rank of the world that it needs, {@link #ANYBODY} or {@link
 *     #NOBODY}
 * @param blocking whether a thread or a future waits for it
 */
public record Wait(
    String call, String note, long team, long number, int peer, boolean blocking, long nanos) {
  /** As a peer: any other member of the team would do. */
  public static final int ANYBODY = -1;

  /** As a peer: no one rank is needed. */
  public static final int NOBODY = -2;
}
