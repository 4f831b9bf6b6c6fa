package dev.ucc.core.team;

import dev.ucc.UccException;
import dev.ucc.bootstrap.Message.Stage;
import dev.ucc.core.collective.PendingCalls;
import dev.ucc.core.failure.Cause;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.PendingMessages;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Operation;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Closes a team: waits for its posted calls and sends as their requests would, fails the rest, and
 * releases all.
 */
final class TeamCloser {
  private final Members members;
  private final Engine engine;
  private final PendingCalls calls;
  private final PendingMessages messages;
  private final FailureDetector detector;
  private final Consumer<Stage> reached;
  private @Nullable RuntimeException lost;
  private boolean announced;
  private boolean cancelled;
  private boolean begun;
  private boolean ended;

  /** Takes what tells the store of each stage, and at the last one releases the team. */
  TeamCloser(
      Members members,
      Engine engine,
      PendingCalls calls,
      PendingMessages messages,
      FailureDetector detector,
      Consumer<Stage> reached) {
    this.members = members;
    this.engine = engine;
    this.calls = calls;
    this.messages = messages;
    this.detector = detector;
    this.reached = reached;
  }

  boolean hasEnded() {
    return ended;
  }

  /** Returns whether closing has anything to wait for. */
  boolean hasPostedWork() {
    return calls.running() != null || messages.hasSends();
  }

  /**
   * Starts nothing new from now on, and ends what other threads are blocked in: closing is how such
   * a call is cancelled. Then it tells the store, so that a member that waits for more from this
   * one fails, where the two would otherwise wait for each other.
   */
  void announce() {
    if (announced || ended) {
      return;
    }
    announced = true;
    detector.markClosed();
    endBlockedCalls();
    reached.accept(Stage.CLOSING);
  }

  /** Returns whether it has failed the team. */
  private boolean endBlockedCalls() {
    if (calls.hasWaiters() || messages.isSendAwaited()) {
      cancelled = true;
      failUnfinished();
    }
    messages.failBlockedReceives(TeamCloser::noMessage);
    return cancelled;
  }

  /**
   * Closes the team, and returns why posted work was lost, if it was.
   *
   * @param limitNanos how long to wait, besides the operations' own deadlines
   */
  @Nullable RuntimeException run(long limitNanos) {
    if (begun) {
      engine.await(() -> ended, Engine.FOREVER);
      return null;
    }
    begun = true;
    try {
      detector.markClosed();
      engine.catchUp();
      if (hasPostedWork()) {
        announce();
        awaitPostedWork(limitNanos);
      } else {
        lost = detector.takeUnreported();
      }
      failUnfinished();
      reached.accept(detector.isSound() ? Stage.CLOSED : Stage.FAILED);
      return lost;
    } finally {
      ended = true;
    }
  }

  private void awaitPostedWork(long limitNanos) {
    long startNanos = System.nanoTime();
    for (Operation call;
        (call = calls.running()) != null && await(call, startNanos, limitNanos); ) {}
    for (Operation send : messages.sends()) {
      await(send, startNanos, limitNanos);
    }
  }

  /** Returns whether the operation has ended in time, well or not. */
  private boolean await(Operation operation, long startNanos, long limitNanos) {
    operation.awaitOnClosing(limitNanos - (System.nanoTime() - startNanos), this::endBlockedCalls);
    if (cancelled) {
      return false;
    }
    try {
      if (!operation.isReached()) {
        throw new UccException(
            operation.describe()
                + ": an interrupted thread closed the team before it was complete");
      }
      operation.join();
    } catch (RuntimeException e) {
      lost = lost == null ? e : lost;
    }
    return operation.isReached();
  }

  private void failUnfinished() {
    Operation owed = calls.running() != null ? calls.running() : messages.owed();
    if (owed != null) {
      int rank = members.rank();
      detector.fail(
          Cause.of(Cause.Kind.OTHER, "the team was closed before the call was complete"),
          Cause.peer(rank, members.describe(rank) + " closed the team during " + owed.describe()),
          null);
    } else if (!messages.isEmpty()) {
      messages.failAll(TeamCloser::noMessage);
    }
  }

  private static RuntimeException noMessage(Operation receive) {
    return new UccException(receive.describe() + ": the team was closed before a message came");
  }
}
