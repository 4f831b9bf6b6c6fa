package dev.ucc.core.failure;

import dev.ucc.CollectiveKind;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.bootstrap.Message;
import dev.ucc.core.job.Checks;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.Log;
import dev.ucc.core.job.Members;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Failure;
import dev.ucc.core.progress.Operation;
import dev.ucc.core.progress.Task;
import dev.ucc.jit.NotInlined;
import dev.ucc.monitor.Span;
import dev.ucc.monitor.SpanRecorder;
import dev.ucc.monitor.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether one member's team has failed, keeps the first cause, and ends the team's
 * operations with it. As a task, it watches those operations' clocks.
 *
 * <p>Bad news from elsewhere first only makes the team {@linkplain #failSoon fail soon}. A slower
 * member may still be in a call that the failing one had completed, and that gets a moment to end
 * well. A broken link alone is only a suspicion for that moment, since the store may name an
 * earlier cause.
 */
public final class FailureDetector extends Task {
  /** What the detector needs from the team's links. */
  public interface Links {
    /** Drops the team's transfers, and from now on all that arrives for it, without allocating. */
    void stop();

    /** Says how far the link to a rank of the world has got, if it is not open yet. */
    Optional<String> describeOpening(int peer);
  }

  private static final long LOOK_NANOS = 10_000_000;
  private static final int MAX_LISTED_WAITS = 16;

  /** In a larger job, only the rank that has the report logs a warning. */
  private static final int MAX_WARNING_RANKS = 8;

  private final Members members;
  private final Engine engine;
  private final JobStore store;
  private final Links links;
  private final WatchedCalls calls;
  private final WatchedMessages messages;
  private final History history;
  private final TimeLimits limits;
  private final StallDetector stalls;
  private long lookedNanos = System.nanoTime() - LOOK_NANOS;

  /** Whether anything stands in the way of a new operation. */
  private boolean obstructed;

  private boolean closed;
  private @Nullable Ending failure;

  /** Whether the failure has ended posted calls, and nobody has been shown it. */
  private volatile boolean unreported;

  /** Why the team will fail soon, and whether the store says so. */
  private @Nullable Cause impending;

  private boolean confirmed;

  /** Whether the store has left the last inquiry unanswered. */
  private boolean storeSilent;

  /** A mismatch that the members' answers may explain better. */
  private @Nullable Cause suspicion;

  private @Nullable ReportRequest asked;

  public FailureDetector(
      Members members,
      Engine engine,
      JobStore store,
      Links links,
      WatchedCalls calls,
      WatchedMessages messages,
      History history,
      TimeLimits limits) {
    this.members = members;
    this.engine = engine;
    this.store = store;
    this.links = links;
    this.calls = calls;
    this.messages = messages;
    this.history = history;
    this.limits = limits;
    stalls = new StallDetector(calls, messages, history, limits);
  }

  // What operations ask.

  /** Returns whether the team is closed, has failed or will fail soon. */
  public boolean isObstructed() {
    return obstructed;
  }

  /** Returns whether the team has neither failed nor will fail soon. */
  public boolean isSound() {
    return failure == null && impending == null;
  }

  public boolean hasFailed() {
    return failure != null;
  }

  /** Returns the failure of posted calls whose requests were all dropped, if there is one. */
  public @Nullable RuntimeException takeUnreported() {
    return unreported && failure != null ? failure.toException("close of " + members.name()) : null;
  }

  /** Refuses new operations from now on. */
  public void markClosed() {
    closed = true;
    obstructed = true;
  }

  public void checkOpen(Object operation) {
    if (closed) {
      throw Checks.bad(operation, members.name() + " is closed; it must be open");
    }
  }

  /** Throws unless a new collective may join the queue. */
  public void checkCall(CollectiveKind kind, Operation call) {
    checkOpen(kind);
    if (failure != null) {
      throw failure.toException(call);
    }
  }

  /** Throws unless a new message may start. */
  public void checkMessage(String operation) {
    if (obstructed) {
      refuseMessage(operation);
    }
  }

  private void refuseMessage(String operation) {
    checkOpen(operation);
    if (failure == null && !confirmed) {
      watch();
      look(System.nanoTime());
    }
    Ending known = failure != null ? failure : confirmed ? ending(impending, null) : null;
    if (known != null) {
      throw known.toException(operation + " on " + members.name());
    }
  }

  /** Returns whether a call that has just been numbered may run, and else fails the team. */
  public boolean admits(long number) {
    if (impending != null && number >= impending.fromCall()) {
      failNow();
    }
    return failure == null;
  }

  /** Has the rounds watch the team's clocks, until nothing is pending. */
  @NotInlined
  public void watch() {
    engine.schedule(this);
  }

  // What others report.

  /** Takes bad news from the store or, if it is not confirmed, from a link. */
  void failSoon(Cause news, boolean isConfirmed) {
    if (failure == null && (impending == null || (isConfirmed && !confirmed))) {
      impending = news;
      confirmed = isConfirmed;
      obstructed = true;
      watch();
      WatchedCall running = calls.running();
      if (running != null && running.number() >= news.fromCall()) {
        failNow();
      }
    }
  }

  /** Takes the loss of a rank of the world, or of the store as rank -1. */
  void lost(int worldRank, String how, boolean isConfirmed) {
    int rank = worldRank < 0 ? store.holderIn(members) : members.teamRank(worldRank);
    String message;
    if (members.size() == 1 || (worldRank >= 0 && rank < 0)) {
      return;
    } else if (worldRank < 0) {
      message =
          "the connection to "
              + store.describeHolder(members)
              + ", which holds the job's store, was lost: "
              + how;
    } else {
      String witness = isConfirmed ? "see that rank's output" : "as seen by " + self();
      message = members.describe(rank) + " " + how + "; " + witness;
    }
    long fromCall = isConfirmed ? history.started() + 1 : Long.MAX_VALUE;
    failSoon(Cause.peer(rank, message).from(fromCall), isConfirmed);
  }

  /** Fails for the reason that is impending. */
  private void failNow() {
    if (impending != null && confirmed) {
      end(impending, null);
    } else if (impending != null) {
      fail(impending, impending, null);
    }
  }

  /** Fails for a reason that this member has found, and tells the others in their own words. */
  public void fail(Cause here, Cause elsewhere, @Nullable Throwable thrown) {
    if (failure == null) {
      if (members.size() > 1) {
        byte[] news = elsewhere.from(history.completed() + 1).encode();
        store.send(new Message.Fail(members.id(), members.worldRanks(), news));
      }
      end(here, thrown);
    }
  }

  private void end(Cause reason, @Nullable Throwable thrown) {
    if (failure == null) {
      failure = ending(reason, thrown);
      SpanRecorder recorder = engine.recorder();
      if (recorder != null) {
        waits().forEach(wait -> recorder.add(Span.unfinished(wait, System.nanoTime())));
      }
      obstructed = true;
      store.markTroubled();
      unreported =
          reason.kind() != Cause.Kind.ABORT && calls.running() != null && !calls.isAwaited();
      reason.overdueRanks().forEach(rank -> store.markUnresponsive(members.worldRank(rank)));
      if (reason.kind() == Cause.Kind.TIMEOUT && storeSilent) {
        store.markUnresponsive(-1);
      }
    }
    links.stop();
    calls.failAll(failure);
    messages.failAll(failure);
  }

  private Ending ending(@Nullable Cause reason, @Nullable Throwable thrown) {
    return new Ending(Objects.requireNonNull(reason), thrown);
  }

  /** The first cause, as this member's operations throw it. */
  private final class Ending implements Failure {
    private final Cause cause;
    private final @Nullable Throwable origin;

    Ending(Cause cause, @Nullable Throwable origin) {
      this.cause = cause;
      this.origin = origin;
    }

    @Override
    public RuntimeException toException(Operation failed) {
      if (cause.isOfAnotherWait(numberOf(failed))) {
        unreported = false;
        return cause.retold().toException(describeFully(failed), members.rank(), origin);
      }
      return toException(failed.describe());
    }

    RuntimeException toException(String operation) {
      unreported = false;
      return cause.toException(operation, members.rank(), origin);
    }
  }

  /** Fails because of something that this member did, such as {@code was interrupted}. */
  public void failHere(String what, @Nullable Throwable thrown) {
    Cause cause = Cause.abort(members.rank(), self() + " " + what);
    fail(cause, cause, thrown);
    end(cause, thrown); // An earlier try may have run out of memory halfway.
  }

  public void abort(String reason) {
    if (confirmed) {
      failNow();
    }
    Cause cause = Cause.abort(members.rank(), self() + " aborted the team: ", reason);
    fail(cause, cause, null);
  }

  public void interrupted(Operation waitedFor) {
    if (!waitedFor.isReached()) {
      failHere("was interrupted in " + waitedFor.describe(), new InterruptedException());
    }
  }

  /** Fails because a task, a user's operator or a buffer has thrown. This itself never throws. */
  public void broke(Operation operation, Throwable thrown) {
    try {
      links.stop();
      calls.halt();
      Mismatch mismatch = operation instanceof WatchedCall call ? call.mismatch() : null;
      if (mismatch == null) {
        failHere("failed in " + operation.describe() + ": " + thrown, thrown);
      } else if (mismatch.explained()) {
        fail(mismatch.cause(), mismatch.cause(), null);
      } else if (suspicion == null) {
        suspicion = mismatch.cause();
        watch();
        inquire(System.nanoTime(), true);
      }
    } catch (Throwable _) {
      engine.fail(thrown);
    }
  }

  private String self() {
    return members.describe(members.rank());
  }

  // Stalls.

  @Override
  protected boolean isBusy() {
    return calls.running() != null || !messages.isEmpty();
  }

  @Override
  protected int step() {
    long now = System.nanoTime();
    if (now - lookedNanos >= LOOK_NANOS && isBusy()) {
      lookedNanos = now;
      look(now);
    }
    return 0;
  }

  private void look(long now) {
    if (impending != null) {
      if (stalls.isGraceOver(now)) {
        failNow();
      }
      return;
    }
    ReportRequest request = asked;
    if (request != null) {
      if (request.isOver(now)) {
        asked = null;
        if (request.isCurrent(history.completed(), now)) {
          judge(request.findings(), request);
        }
      }
      return;
    }
    StallDetector.Action action = stalls.look(now);
    if (action == StallDetector.Action.GIVE_UP) {
      storeSilent = true;
      judge(null);
    } else if (action == StallDetector.Action.INSIST) {
      inquire(now, true);
    } else if (action == StallDetector.Action.INQUIRE && !findsUnclaimedMessage()) {
      inquire(now, false);
    }
  }

  private boolean findsUnclaimedMessage() {
    WatchedCall call = calls.running();
    try {
      if (call != null && call.number() != 0) {
        call.checkUnclaimedMessages();
      }
      return false;
    } catch (CollectiveMismatchException e) {
      broke(Objects.requireNonNull(call), e);
      return true;
    }
  }

  private void inquire(long now, boolean insist) {
    stalls.inquired(now, insist);
    if (members.size() == 1) {
      judge(null);
    } else {
      store.send(new Message.Inquire(members.id(), members.worldRanks(), insist));
    }
  }

  /** Acts on where the store says that the members stand, or on its not saying. */
  void judge(Message.@Nullable Findings findings) {
    judge(findings, null);
  }

  private void judge(Message.@Nullable Findings findings, @Nullable ReportRequest answered) {
    long now = System.nanoTime();
    stalls.answered(now);
    storeSilent &= findings == null;
    if (!isSound()) {
      return;
    }
    PositionAnalysis verdicts = findings == null ? null : verdicts(findings);
    StallReport report =
        new StallReport(members, store, history, links::describeOpening, calls.running(), verdicts);
    Cause cause = verdicts == null ? suspicion : verdicts.mismatch().orElse(suspicion);
    cause = cause != null ? cause : report.closedMember(messages.stalls, now).orElse(null);
    if (cause != null) {
      fail(cause, cause, null);
      return;
    }
    StallDetector.Overdue overdue = stalls.overdue();
    boolean timedOut =
        overdue != null
            && (report.isSomebodyAbsent(overdue.operation())
                || overdue.stalledNanos() >= overdue.limitNanos());
    if (!timedOut && !stalls.isWarningDue()) {
      return;
    }
    if (findings != null && (answered == null || (timedOut && answered.isRepeated()))) {
      if (asked == null) {
        List<Integer> silent =
            findings.silent().stream()
                .filter(rank -> rank != members.rank())
                .map(members::worldRank)
                .toList();
        asked =
            new ReportRequest(store.explain(!timedOut, silent), findings, history.completed(), now);
      }
    } else if (overdue != null && timedOut) {
      timeOut(overdue, report, answered == null ? "" : answered.text());
    } else {
      warn(report, answered);
    }
  }

  private void timeOut(StallDetector.Overdue overdue, StallReport report, String jobReport) {
    Operation late = overdue.operation();
    Cause cause =
        report.explain(late, "timed out after " + Log.time(overdue.limitNanos()), jobReport);
    fail(cause, cause.witnessedBy(self() + ", in " + describeFully(late), numberOf(late)), null);
  }

  private void warn(StallReport report, @Nullable ReportRequest answered) {
    Operation slow = stalls.takeSlow();
    if (slow != null
        && (answered == null
            || !answered.isRepeated()
            || members.worldSize() <= MAX_WARNING_RANKS)) {
      String lead = "still waiting after " + Log.time(limits.warnNanos);
      Log.warn(
          slow.describe()
              + ": "
              + report.explain(slow, lead, answered == null ? "" : answered.text()).message());
    }
  }

  private static String describeFully(Operation operation) {
    return operation instanceof WatchedMessage message
        ? message.describeWithTag()
        : operation.describe();
  }

  private static long numberOf(Operation operation) {
    return operation instanceof WatchedCall call ? call.number() : 0;
  }

  /** Returns the running call, and the oldest messages that anybody has shown an interest in. */
  public List<Wait> waits() {
    long now = System.nanoTime();
    List<Wait> waits = new ArrayList<>();
    WatchedCall call = calls.running();
    if (call != null) {
      waits.add(
          new Wait(
              call.describe(),
              "",
              members.id(),
              call.number(),
              Wait.NOBODY,
              calls.isAwaited(),
              stalls.runningNanos(now)));
    }
    for (Clocks.Clock clock = messages.stalls.oldest(now);
        clock != null && waits.size() < MAX_LISTED_WAITS;
        clock = clock.later) {
      WatchedMessage message = clock.message;
      int peer = message.peer() < 0 ? Wait.ANYBODY : members.worldRank(message.peer());
      waits.add(
          new Wait(
              message.describeWithTag(),
              message.note(),
              members.id(),
              0,
              message.hasMoved() ? Wait.NOBODY : peer,
              message.isAwaited(),
              now - clock.sinceNanos));
    }
    return waits;
  }

  private PositionAnalysis verdicts(Message.Findings findings) {
    List<MemberPosition> standings = new ArrayList<>();
    for (byte[] standing : findings.standings()) {
      standings.add(MemberPosition.decode(standing));
    }
    standings.set(members.rank(), history.standing());
    List<Integer> silent = new ArrayList<>(findings.silent());
    silent.removeAll(List.of(members.rank()));
    return new PositionAnalysis(
        standings, Set.copyOf(silent), Set.copyOf(findings.left()), members::describe);
  }
}
