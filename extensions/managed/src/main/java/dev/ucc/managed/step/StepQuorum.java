package dev.ucc.managed.step;

import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.PeerFailedException;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.managed.member.Futures;
import dev.ucc.managed.member.QuorumService;
import dev.ucc.managed.protocol.Decision;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.managed.state.Healing;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A step's dealings with the other members: its quorum, its healing, its first error and its vote.
 * The first thread that needs the quorum does the healing, and others wait for it. Thread-safe.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public // Whoever waits for the quorum sees its failure.
final class StepQuorum {
  private record Met(Roles roles, QuorumContext context) {}

  private final QuorumService referee;
  private final Healing healing;
  private final @Nullable Duration timeout;
  private final CompletableFuture<Met> met;
  private final CompletableFuture<Throwable> error = new CompletableFuture<>();
  private final ReentrantLock preparing = new ReentrantLock();
  private final AtomicBoolean left = new AtomicBoolean();

  /** Whether the member waits before it computes, so that it can load a state at once. */
  private final boolean waitsFirst;

  private volatile @Nullable StepTeams seat;

  /** Asks for the quorum. The timeout is the participants' team's, if the user has set one. */
  public StepQuorum(
      QuorumService referee, QuorumContexts contexts, Healing healing, @Nullable Duration timeout) {
    this.referee = referee;
    this.healing = healing;
    this.timeout = timeout;
    waitsFirst = !healing.isUpToDate();
    met = referee.ask().thenApply(q -> new Met(new Roles(q), contexts.hold(q, referee)));
  }

  public boolean waitsFirst() {
    return waitsFirst;
  }

  public @Nullable Throwable error() {
    return error.getNow(null);
  }

  /** Keeps the first error, and ends the step on all members as soon as there is a quorum. */
  public void fail(Throwable thrown) {
    if (error.complete(thrown)) {
      met.thenAccept(this::veto);
    }
  }

  private void veto(Met known) {
    if (!left.get()) {
      String reason = FailedSteps.describe(error.join());
      referee.veto(reason, suspect(known.roles()));
      known.context().abort(reason);
    }
  }

  /** Returns the member that the error blames, unless its rank is one of a smaller team. */
  private int suspect(Roles roles) {
    boolean ranksAreIndices = seat == null || roles.size() == roles.members();
    return ranksAreIndices && error.join() instanceof PeerFailedException lost
        ? lost.failedRank()
        : -1;
  }

  /** Returns whether the quorum has its context. This takes no lock. */
  public boolean isSetUp() {
    return met.state() == CompletableFuture.State.SUCCESS && met.resultNow().context().isBuilt();
  }

  public boolean isPreparing() {
    return preparing.isLocked();
  }

  /** Returns the roles, if the quorum has formed. */
  public @Nullable Roles roles() {
    return met.isDone() && !met.isCompletedExceptionally() ? met.join().roles() : null;
  }

  /** Waits for the quorum, even after an error, and heals. */
  public void await() {
    if (seat() == null) {
      try {
        Futures.get(met, "the quorum");
      } catch (UccException e) {
        fail(e);
      }
    }
  }

  public boolean isHealingHere() {
    return preparing.isHeldByCurrentThread();
  }

  /** Waits for the quorum and heals. Returns null, at once, if the step has failed before that. */
  public @Nullable StepTeams seat() {
    if (seat != null || error.isDone()) {
      return seat;
    } else if (isHealingHere()) {
      throw new IllegalStateException("a save or load callback cannot wait for the quorum");
    }
    preparing.lock();
    try {
      if (seat == null && !error.isDone()) {
        if (!met.isDone()) {
          Futures.get(CompletableFuture.anyOf(met, error), "the quorum");
        }
        if (!error.isDone()) {
          seat = prepare(Futures.join(met));
        }
      }
    } catch (UccException e) {
      fail(e);
    } finally {
      preparing.unlock();
    }
    return seat;
  }

  private StepTeams prepare(Met known) {
    QuorumContext context = known.context();
    Team world = Futures.get(context.world(), "the quorum's team");
    if (known.roles().movesState()) {
      Team all = context.subteam(world, IntStream.range(0, world.size()).toArray());
      heal(known.roles().quorum(), all);
    }
    StepTeams made = new StepTeams(context, world, known.roles());
    if (timeout != null) {
      made.setTimeout(timeout);
    }
    return made;
  }

  private void heal(Quorum quorum, Team all) {
    healing.exchange(quorum, all);
    if (waitsFirst) {
      healing.load();
    }
    if (quorum.initial() && quorum.healing() && !waitsFirst) {
      throw new UccException("the job has started again, after this member began the step");
    }
  }

  /**
   * Throws for the bad arguments of a collective that does not run, as far as they can be told.
   * Sizes that must fit each other are let pass, since they may stem from an earlier call that
   * failed.
   */
  public void checkSkipped(Collective collective) {
    StepTeams known = seat;
    try {
      if (known == null || left.get()) {
        return;
      } else if (collective.kind().equals(CollectiveKind.ALLREDUCE)) {
        known.check(collective);
      } else {
        known.checkRoot(collective);
      }
    } catch (UccException e) {
      fail(e);
    }
  }

  /**
   * Loads a state that has waited for the step's end, and votes.
   *
   * @throws UccException if the decision cannot be learnt
   */
  public Decision decide(int minReplicas, long calls) {
    Roles roles = roles();
    try {
      preparing.lock();
      try {
        healing.load();
      } catch (UccException e) {
        fail(e);
      } finally {
        preparing.unlock();
      }
      Decision decision = vote(roles, minReplicas, calls);
      if (roles != null) {
        healing.ended(roles.quorum(), decision.committed());
      }
      return decision;
    } finally {
      leave();
    }
  }

  private Decision vote(@Nullable Roles roles, int minReplicas, long calls) {
    if (roles != null && !error.isDone()) {
      int needed = Math.max(minReplicas, roles.quorum().minReplicas());
      if (roles.size() < needed) {
        fail(
            new UccException(
                "too few participants: " + roles.size() + ", where minReplicas is " + needed));
      } else {
        Decision decision = Futures.join(referee.vote(roles.rank() < 0 ? 0 : calls));
        if (decision.committed()) {
          return decision;
        }
        fail(new UccException(decision.reason()));
      }
    }
    if (roles != null) {
      veto(met.join()); // The thread that has failed the step may not have come that far.
    }
    return new Decision(false, FailedSteps.describe(error.join()));
  }

  /** Ends a failed step without a decision, once a thread that heals has noticed the failure. */
  public void abandon() {
    preparing.lock();
    try {
      healing.discard();
      leave();
    } finally {
      preparing.unlock();
    }
  }

  /** Lets go of the quorum's context. */
  private void leave() {
    if (left.compareAndSet(false, true)) {
      met.thenAccept(known -> known.context().release());
    }
  }
}
