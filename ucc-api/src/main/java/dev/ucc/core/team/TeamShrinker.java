package dev.ucc.core.team;

import dev.ucc.PeerFailedException;
import dev.ucc.UccException;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.failure.TimeLimits;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.Log;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.progress.Engine;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Agrees with the other survivors of a team, through the store, on who is left. */
final class TeamShrinker {
  /** No split and no list of ranks has this serial number. */
  private static final long SERIAL = Long.MIN_VALUE;

  private static final long ANSWER_NANOS = 5_000_000_000L;

  private final Members members;
  private final JobStore store;
  private final Engine engine;
  private final LinkTable network;
  private final FailureDetector detector;
  private final TimeLimits limits;
  private boolean called;

  TeamShrinker(
      Members members,
      JobStore store,
      Engine engine,
      LinkTable network,
      FailureDetector detector,
      TimeLimits limits) {
    this.members = members;
    this.store = store;
    this.engine = engine;
    this.network = network;
    this.detector = detector;
    this.limits = limits;
  }

  /** Call with the progress lock held. */
  Members survivors() {
    detector.checkOpen("shrink");
    if (called) {
      throw new IllegalStateException(
          "shrink: " + members.name() + " was shrunk before; shrink the team that that returned");
    }
    called = true;
    detector.abort("it shrinks the team");
    List<byte[]> answer = agree();
    if (answer.get(members.rank()).length == 0) {
      throw new UccException(
          "shrink of %s: this rank came after the timeout, and the others have gone on without it"
              .formatted(members.name()));
    }
    for (int rank = 0; rank < members.size(); rank++) {
      if (answer.get(rank).length == 0) {
        network.waiveDelivery(members.worldRank(rank));
      }
    }
    int[] ranks =
        IntStream.range(0, members.size()).filter(i -> answer.get(i).length > 0).toArray();
    Members survivors = members.some(ranks, SERIAL);
    engine.catchUp(); // News of the old team's failure came before the answer.
    store.markRecovered(survivors.worldRanks());
    return survivors;
  }

  private List<byte[]> agree() {
    CompletableFuture<List<byte[]>> answer = store.survive(members, false);
    long timeoutNanos = limits.timeoutNanos();
    if (!await(answer, Math.min(timeoutNanos, limits.warnNanos))
        && limits.warnNanos < timeoutNanos) {
      Log.warn(
          "shrink of %s: still waiting after %s for members that live and have not called it"
              .formatted(members.name(), Log.time(limits.warnNanos)));
      await(answer, timeoutNanos - limits.warnNanos);
    }
    if (!answer.isDone() && !await(store.survive(members, true), ANSWER_NANOS)) {
      throw storeFailure("does not answer");
    }
    return answer.join();
  }

  private boolean await(CompletableFuture<List<byte[]>> answer, long limitNanos) {
    Thread waiter = Thread.currentThread();
    engine.await(
        () -> answer.isDone() || store.isLost() || waiter.isInterrupted() || engine.fault() != null,
        limitNanos);
    if (answer.isDone()) {
      return true;
    } else if (store.isLost()) {
      throw storeFailure("was lost");
    } else if (waiter.isInterrupted() || engine.fault() != null) {
      throw new UccException("shrink of " + members.name() + ": interrupted", engine.fault());
    }
    return false;
  }

  private PeerFailedException storeFailure(String what) {
    return new PeerFailedException(
        "shrink of %s: the survivors agree through the job's store, and %s, which holds it, %s"
            .formatted(members.name(), store.describeHolder(members), what),
        store.holderIn(members));
  }
}
