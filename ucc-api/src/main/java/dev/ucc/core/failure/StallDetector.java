package dev.ucc.core.failure;

import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Operation;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Times a team's waits, and says when to ask the other members where they stand: after each second
 * of a stall, before a warning, and at a deadline. It looks only at the running call and at the
 * first of each ordered set of clocks, however many operations are pending.
 */
final class StallDetector {
  /** What to do after a look. */
  enum Action {
    NOTHING,
    /** Ask the members, and act if the answers show a fault. */
    INQUIRE,
    /** Ask them, and expect an answer from the store even if some are silent. */
    INSIST,
    /** The store has not answered that. */
    GIVE_UP
  }

  /**
   * An operation that is past its deadline.
   *
   * @param stalledNanos for how long what it waits for has stood still
   */
  record Overdue(Operation operation, long limitNanos, long stalledNanos) {}

  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long ANSWER_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** How long a failing team's operations may stand still, and how long they may take in all. */
  private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(600);

  private static final long MAX_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(1400);

  private final WatchedCalls calls;
  private final WatchedMessages messages;
  private final History history;
  private final TimeLimits limits;
  private long inquiredNanos = System.nanoTime() - STALL_NANOS;
  private boolean insisting;
  private boolean warned;

  // The running call, as the looks have seen it.
  private @Nullable WatchedCall seenCall;
  private long seenCompleted;
  private long seenActivity;
  private long callSinceNanos;
  private long callActiveNanos;

  // The grace of a team that is about to fail.
  private long graceCompleted = -1;
  private long graceActivity;
  private long graceSinceNanos;
  private long graceActiveNanos;

  // What the last look has found.
  private long longestStall;
  private @Nullable Overdue overdue;
  private @Nullable Operation slow;

  StallDetector(WatchedCalls calls, WatchedMessages messages, History history, TimeLimits limits) {
    this.calls = calls;
    this.messages = messages;
    this.history = history;
    this.limits = limits;
  }

  /** Looks at the pending operations, and returns what to do about them. */
  Action look(long now) {
    survey(now);
    long sinceInquiry = now - inquiredNanos;
    if (insisting) {
      return sinceInquiry >= ANSWER_NANOS ? Action.GIVE_UP : Action.NOTHING;
    } else if (overdue != null || (slow != null && !warned)) {
      return sinceInquiry >= RETRY_NANOS ? Action.INSIST : Action.NOTHING;
    }
    return longestStall >= STALL_NANOS && sinceInquiry >= STALL_NANOS
        ? Action.INQUIRE
        : Action.NOTHING;
  }

  void inquired(long now, boolean insist) {
    inquiredNanos = now;
    insisting = insist;
  }

  /** Notes that an inquiry is over, and looks again. */
  void answered(long now) {
    insisting = false;
    survey(now);
  }

  @Nullable Overdue overdue() {
    return overdue;
  }

  /** Returns whether {@link #takeSlow} has an operation. */
  boolean isWarningDue() {
    return slow != null && !warned;
  }

  /** Returns for how long the looks have seen the running call. */
  @SuppressWarnings("ReferenceEquality") // An operation equals only itself.
  long runningNanos(long now) {
    return calls.running() == seenCall && history.completed() == seenCompleted
        ? now - callSinceNanos
        : 0;
  }

  /** Returns an operation to warn about, once for each time that the team is slow. */
  @Nullable Operation takeSlow() {
    Operation found = warned ? null : slow;
    warned |= found != null;
    return found;
  }

  private void survey(long now) {
    longestStall = 0;
    overdue = null;
    slow = null;
    WatchedCall call = calls.running();
    if (call != null) {
      surveyCalls(call, now);
    }
    Clocks.Clock stalled = messages.stalls.oldest(now);
    longestStall = Math.max(longestStall, stalled == null ? 0 : now - stalled.sinceNanos);
    Clocks.Clock awaited = messages.deadlines.oldest(now);
    if (awaited != null) {
      long waited = now - awaited.sinceNanos;
      consider(awaited.message, limits.timeoutNanos(), waited, waited);
    }
    warned &= slow != null;
  }

  @SuppressWarnings("ReferenceEquality") // An operation equals only itself.
  private void surveyCalls(WatchedCall call, long now) {
    if (call != seenCall || history.completed() != seenCompleted) {
      seenCall = call;
      seenCompleted = history.completed();
      seenActivity = call.activity() - 1;
      callSinceNanos = now;
    }
    if (call.activity() != seenActivity) {
      seenActivity = call.activity();
      callActiveNanos = now;
    }
    longestStall = now - callActiveNanos;
    // The team's timeout runs from a call's turn, or from the turn of the one that holds it up.
    long limit = calls.anyHasTeamTimeout() ? limits.timeoutNanos() : Engine.FOREVER;
    consider(call, limit, now - callSinceNanos, longestStall);
    WatchedCall due = limits.suspended ? null : calls.firstDue();
    if (due != null && overdue == null && now - due.postedNanos() >= due.timeoutNanos()) {
      if (due != call || hasStalled(due.timeoutNanos(), longestStall)) {
        overdue = new Overdue(due, due.timeoutNanos(), longestStall);
      }
    }
  }

  private void consider(Operation operation, long limit, long waitedNanos, long stalledNanos) {
    if (overdue == null && waitedNanos >= limit && hasStalled(limit, stalledNanos)) {
      overdue = new Overdue(operation, limit, stalledNanos);
    } else if (slow == null && stalledNanos >= limits.warnNanos) {
      slow = operation;
    }
  }

  /** Returns whether a pause is too long to be that between two pieces of data. */
  private static boolean hasStalled(long limitNanos, long stalledNanos) {
    return stalledNanos >= Math.min(limitNanos / 4, STALL_NANOS);
  }

  /** For a team that is about to fail: returns whether its operations have had their time. */
  boolean isGraceOver(long now) {
    WatchedCall call = calls.running();
    long activity = messages.activity + (call == null ? 0 : call.activity());
    if (graceCompleted != history.completed()) {
      graceCompleted = history.completed();
      graceActivity = activity - 1;
      graceSinceNanos = now;
    }
    if (graceActivity != activity) {
      graceActivity = activity;
      graceActiveNanos = now;
    }
    return now - graceSinceNanos >= MAX_GRACE_NANOS || now - graceActiveNanos >= GRACE_NANOS;
  }
}
