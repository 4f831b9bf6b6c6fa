package dev.ucc.core.failure;

import dev.ucc.CollectiveMismatchException;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the failure detector sees of a collective. */
public abstract class WatchedCall extends Operation {
  protected WatchedCall(Engine engine) {
    super(engine);
  }

  /** Returns the call's place among the team's, or 0 until its turn comes. */
  public abstract long number();

  /** Returns the name that a user knows the call by. */
  public abstract String name();

  /** Returns its own timeout, or 0 if it has the team's. */
  public abstract long timeoutNanos();

  /** Returns when it was posted, if it has its own timeout. */
  public abstract long postedNanos();

  /** Returns a number that grows whenever the call advances. */
  public abstract long activity();

  /** Returns the members that it waits for, as far as the core can tell. */
  public abstract List<Integer> awaitedRanks();

  /**
   * Throws a {@link CollectiveMismatchException} if a message has come that this call, or an
   * earlier one, should have taken. Its sender may by now be too far ahead for an inquiry to show
   * that.
   */
  public abstract void checkUnclaimedMessages();

  /** Returns the difference that a check of this call's signature has found. */
  public abstract @Nullable Mismatch mismatch();
}
