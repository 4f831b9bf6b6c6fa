package dev.ucc;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A member has failed the team: it aborted it, was interrupted in a call, or met an error of its
 * own, such as an operator that threw. That member gets this exception too.
 */
public class TeamAbortedException extends UccException {
  private static final long serialVersionUID = 1L;

  private final int abortingRank;
  private final boolean remote;
  private final @Nullable String reason;

  /** Creates an exception that says where the failure began, and the reason of an abort. */
  public TeamAbortedException(
      String message,
      int abortingRank,
      boolean remote,
      @Nullable String reason,
      @Nullable Throwable cause) {
    super(message, cause);
    this.abortingRank = abortingRank;
    this.remote = remote;
    this.reason = reason;
  }

  /** Returns the rank on which the failure began, as numbered in the team whose call threw. */
  public int abortingRank() {
    return abortingRank;
  }

  /** Returns whether that is another rank than the one whose call threw. */
  public boolean isRemote() {
    return remote;
  }

  /**
   * Returns what that rank gave to {@link Team#abort}, or empty if it failed in another way. Other
   * ranks get only the start of a reason of more than 15,000 characters.
   */
  public Optional<String> reason() {
    return Optional.ofNullable(reason);
  }
}
