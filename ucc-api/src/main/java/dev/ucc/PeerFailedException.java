package dev.ucc;

/** Another rank died, lost its connection, or closed while this one waited for it. */
public class PeerFailedException extends UccException {
  private static final long serialVersionUID = 1L;

  private final int failedRank;

  /** Creates an exception that blames a rank. */
  public PeerFailedException(String message, int failedRank) {
    super(message);
    this.failedRank = failedRank;
  }

  /**
   * Returns the failed rank, as numbered in the team whose call threw. It is -1 if what failed is
   * no member of that team: the process that holds the job's store.
   */
  public int failedRank() {
    return failedRank;
  }
}
