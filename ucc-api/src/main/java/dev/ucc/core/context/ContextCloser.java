package dev.ucc.core.context;

import dev.ucc.CollectiveTimeoutException;
import dev.ucc.PeerFailedException;
import dev.ucc.UccException;
import dev.ucc.bootstrap.Message;
import dev.ucc.config.Words;
import dev.ucc.core.failure.MemberPosition;
import dev.ucc.core.failure.PositionAnalysis;
import dev.ucc.core.failure.TimeLimits;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.Log;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Goal;
import dev.ucc.core.team.Teams;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The three waits of a rank that closes its context: for the work that it has posted, until its
 * peers have read what it sent, and until the store has compared its calls with those of the ranks
 * that closed before. It keeps the first thing that goes wrong. Use it on one thread.
 *
 * <p>Only teams that closed without a failure are worth their whole timeout, and nobody is that has
 * been lost or has caused a timeout before.
 */
final class ContextCloser {
  /** How long closing waits for what no team needs, and in all if its thread is interrupted. */
  private static final long SHORT_NANOS = 2_000_000_000L;

  private static final String UNDELIVERED = " may not have got all that this rank sent";

  private interface Wait {
    /** Returns whether the wait is over, after at most so long. */
    boolean await(long limitNanos) throws InterruptedException;
  }

  private final JobInfo job;
  private final JobStore store;
  private final Teams teams;
  private @Nullable RuntimeException failure;

  /** With the thread's own flag set, waits would spin, and channels would close themselves. */
  private boolean interrupted = Thread.interrupted();

  ContextCloser(JobInfo job, JobStore store, Teams teams) {
    this.job = job;
    this.store = store;
    this.teams = teams;
  }

  @Nullable RuntimeException failure() {
    return failure;
  }

  void restoreInterrupt() {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Call with the progress lock held. */
  void closeTeams() {
    fail(teams.close(interrupted ? SHORT_NANOS : Engine.FOREVER));
    interrupted |= Thread.interrupted();
  }

  /** Says goodbye on all links. Call with the progress lock held. */
  void awaitDelivery(LinkTable network, Engine engine) {
    network.leave();
    long shortNanos = store.isTroubled() ? SHORT_NANOS / 4 : SHORT_NANOS;
    engine.await(() -> network.hasLeft() || engine.fault() != null, shortNanos);
    interrupted |= Thread.interrupted();
    if (!awaited(network).isEmpty()) {
      Goal delivered = () -> awaited(network).isEmpty() || engine.fault() != null;
      await(
          nanos -> {
            engine.await(
                () -> delivered.isReached() || Thread.currentThread().isInterrupted(), nanos);
            if (Thread.interrupted()) {
              throw new InterruptedException();
            }
            return delivered.isReached();
          },
          () -> Words.ranks(awaited(network)) + UNDELIVERED,
          () -> awaited(network));
    }
    if (failure == null && !network.undelivered().isEmpty()) {
      checkLostPeers(network, engine);
    }
  }

  private void checkLostPeers(LinkTable network, Engine engine) {
    if (!engine.await(() -> network.undelivered().isEmpty(), SHORT_NANOS / 4)) {
      int rank = network.undelivered().getFirst();
      fail(
          new PeerFailedException(
              "close: " + job.describe(rank) + " is frozen or cut off, and" + UNDELIVERED, rank));
    }
    interrupted |= Thread.interrupted();
  }

  private List<Integer> awaited(LinkTable network) {
    return network.undelivered().stream().filter(store::isResponsive).distinct().sorted().toList();
  }

  /** Leaves the store. */
  void awaitComparison() {
    if (failure == null && store.isResponsive(-1)) {
      await(
          nanos -> store.leave(Duration.ofNanos(nanos)),
          () -> "the job's store has not compared the ranks' last calls",
          List::of);
    }
    store.close();
    fail(difference("close", job, store));
  }

  /** Returns how the members of a team have ended it with different calls, if the store said so. */
  static @Nullable UccException difference(String operation, JobInfo job, JobStore store) {
    Message.Differed found = store.difference();
    if (found == null) {
      return null;
    }
    List<MemberPosition> standings =
        found.standings().stream().map(MemberPosition::decode).toList();
    String lead = Members.name(found.team()).equals("world") ? "" : "world ";
    return new PositionAnalysis(
            standings, Set.of(), Set.of(), index -> lead + job.describe(found.ranks().get(index)))
        .lastCallsDiffer()
        .toException(operation + " of " + Members.name(found.team()), job.rank(), null);
  }

  private void await(Wait wait, Supplier<String> problem, Supplier<List<Integer>> ranks) {
    TimeLimits limits = teams.closingLimits();
    if (limits == null) {
      return;
    }
    long limitNanos = interrupted ? SHORT_NANOS : Math.max(SHORT_NANOS, limits.timeoutNanos());
    try {
      boolean over = wait.await(Math.min(limitNanos, limits.warnNanos));
      if (!over && limits.warnNanos < limitNanos) {
        Log.warn("close: still waiting after " + Log.time(limits.warnNanos) + ": " + problem.get());
        over = wait.await(limitNanos - limits.warnNanos);
      }
      if (!over) {
        fail(
            new CollectiveTimeoutException(
                "close: timed out after " + Log.time(limitNanos) + ": " + problem.get(),
                ranks.get()));
      }
    } catch (InterruptedException e) {
      interrupted = true;
      fail(new UccException("close: interrupted; " + problem.get(), e));
    }
  }

  private void fail(@Nullable RuntimeException cause) {
    if (failure == null && cause != null) {
      failure = cause;
      store.markTroubled();
    }
  }
}
