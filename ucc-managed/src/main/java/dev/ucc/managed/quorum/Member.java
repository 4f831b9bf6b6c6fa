package dev.ucc.managed.quorum;

import dev.ucc.UccException;
import dev.ucc.managed.quorum.Message.Again;
import dev.ucc.managed.quorum.Message.Ask;
import dev.ucc.managed.quorum.Message.Broken;
import dev.ucc.managed.quorum.Message.Committed;
import dev.ucc.managed.quorum.Message.Echo;
import dev.ucc.managed.quorum.Message.Formed;
import dev.ucc.managed.quorum.Message.Hello;
import dev.ucc.managed.quorum.Message.Leave;
import dev.ucc.managed.quorum.Message.No;
import dev.ucc.managed.quorum.Message.Pulse;
import dev.ucc.managed.quorum.Message.Refused;
import dev.ucc.managed.quorum.Message.Share;
import dev.ucc.managed.quorum.Message.Shared;
import dev.ucc.managed.quorum.Message.Welcome;
import dev.ucc.managed.quorum.Message.Yes;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A member's side of the protocol, with no thread, socket or clock of its own. {@link QuorumClient}
 * describes its calls. One thread at a time may call it.
 */
final class Member {
  private static final int MAX_REASON_CHARS = 2000;

  private record Pending<T>(CompletableFuture<T> future, long sinceNanos) {
    Pending(long sinceNanos) {
      this(new CompletableFuture<>(), sinceNanos);
    }
  }

  private final Peer peer;
  private final int expectedMembers;
  private final long timeoutNanos;
  private final QuorumClient.Listener listener;

  /** Runs all that reaches the user's code, after the call that caused it. */
  private final Executor later;

  private final CompletableFuture<Boolean> admission = new CompletableFuture<>();
  private Version state;
  private Lineage lineage = Lineage.EMPTY;

  private @Nullable Line line;
  private boolean welcomed;
  private long heartbeatTimeoutNanos;
  private long heardNanos;
  private String waitingFor = "";
  private @Nullable String failure;

  private long serial;
  private @Nullable Formed formed;

  /** The state that the last step given out starts from. */
  private Version start = Version.NONE;

  /** Whether a step has been given out and not voted on, and its quorum stands. */
  private boolean open;

  private String whyBroken = "";
  private @Nullable Pending<Quorum> asking;
  private @Nullable Pending<List<byte[]>> sharing;
  private @Nullable Pending<Decision> voting;
  private boolean voteWithdrawn;

  Member(
      Peer peer,
      long step,
      int expectedMembers,
      long timeoutNanos,
      QuorumClient.Listener listener,
      Executor later) {
    this.peer = peer;
    this.expectedMembers = expectedMembers;
    this.timeoutNanos = timeoutNanos;
    this.listener = listener;
    this.later = later;
    state = Version.own(peer, step);
    heartbeatTimeoutNanos = timeoutNanos;
  }

  /** Completes when a lighthouse first admits this member. */
  CompletableFuture<Boolean> admission() {
    return admission;
  }

  long step() {
    return state.step();
  }

  boolean failed() {
    return failure != null;
  }

  CompletableFuture<Quorum> ask(long nowNanos) {
    if (failure != null) {
      return CompletableFuture.failedFuture(new UccException(failure));
    }
    check(voting == null, "ask: the last step is not decided yet");
    if (asking == null) {
      veto("it began another step");
      asking = new Pending<>(nowNanos);
      send(new Ask(++serial, state));
    }
    return asking.future();
  }

  CompletableFuture<List<byte[]>> allgather(long quorumId, byte[] value, long nowNanos) {
    if (!open || quorumId != quorumId()) {
      return CompletableFuture.failedFuture(new UccException(whyClosed()));
    }
    check(sharing == null, "allgather: the last one has not ended");
    sharing = new Pending<>(nowNanos);
    send(new Share(quorumId, value));
    return sharing.future();
  }

  /** Notes that the user's state is now that which the step starts from, or is worthless. */
  void holds(boolean loaded) {
    check(asking == null && voting == null, "the state may change only between ask and vote");
    state = loaded ? start : Version.NONE;
  }

  CompletableFuture<Decision> vote(long nowNanos) {
    if (voting == null) {
      if (!open) {
        return CompletableFuture.completedFuture(new Decision(false, whyClosed()));
      }
      check(state.equals(start), "vote: this member has not loaded its donor's state");
      check(sharing == null, "vote: an allgather has not ended");
      open = false;
      voteWithdrawn = false;
      voting = new Pending<>(nowNanos);
      send(new Yes(quorumId()));
    }
    return voting.future();
  }

  void veto(String reason) {
    if (open) {
      send(new No(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS))));
      broken(peer.name() + " voted no: " + reason);
    }
  }

  /** Ends for good, and returns whether a lighthouse was told. */
  boolean leave() {
    boolean told = welcomed && failure == null;
    send(new Leave());
    fail(peer.name() + " has left the job");
    return told;
  }

  void connected(Line line, long nowNanos) {
    this.line = line;
    heardNanos = nowNanos;
    waitingFor = "the lighthouse to admit it";
    long doubtfulStep = voting != null ? start.step() : -1;
    if (failure == null) {
      line.send(new Hello(peer, expectedMembers, state, lineage, quorumId(), doubtfulStep));
    }
  }

  /** Takes the end of the connection, or a failure to make one. A vote stays in doubt. */
  void disconnected(String cause) {
    line = null;
    welcomed = false;
    waitingFor = "the lighthouse, which is out of reach: " + cause;
    broken(peer.name() + " lost the lighthouse: " + cause);
  }

  /** Throws an {@link IllegalArgumentException} for a message that no lighthouse sends. */
  void receive(Message message, long nowNanos) {
    heardNanos = nowNanos;
    if (failure != null) {
      return;
    }
    switch (message) {
      case Again again -> again(again.serial());
      case Committed committed -> committed(committed.quorumId());
      case Pulse pulse -> {
        waitingFor = pulse.waitingFor();
        send(new Echo(pulse.sentNanos()));
      }
      case Formed next -> formed(next);
      case Shared shared -> {
        if (shared.quorumId() == quorumId()) {
          sharing = complete(sharing, shared.values());
        }
      }
      case Broken end -> {
        if (end.quorumId() == quorumId()) {
          broken(end.reason());
          voting = complete(voting, new Decision(false, end.reason()));
        }
      }
      case Welcome welcome -> welcome(welcome.heartbeatTimeoutNanos());
      case Refused no -> fail("the lighthouse refused " + peer.name() + ": " + no.reason());
      default -> throw new IllegalArgumentException("no lighthouse sends " + message);
    }
  }

  private void welcome(long heartbeatTimeoutNanos) {
    this.heartbeatTimeoutNanos = heartbeatTimeoutNanos;
    welcomed = true;
    waitingFor = "";
    later.execute(() -> admission.complete(true));
    if (asking != null) {
      send(new Ask(serial, state));
    }
  }

  /** An answer to an ask that timed out is dropped; the no that followed it ends that quorum. */
  private void formed(Formed next) {
    if (asking != null && next.serial() == serial) {
      formed = next;
      lineage = next.lineage();
      start = next.state();
      whyBroken = "";
      open = true;
      asking = complete(asking, next.quorum());
    }
  }

  private void again(long answered) {
    if (asking != null && formed != null && answered == serial) {
      Quorum last = formed.quorum();
      List<Integer> donors = Collections.nCopies(last.members().size(), -1);
      Quorum next =
          new Quorum(
              last.id(),
              state.step(),
              last.members(),
              last.index(),
              donors,
              last.minReplicas(),
              false,
              -1);
      start = state;
      open = true;
      asking = complete(asking, next);
    }
  }

  private void committed(long quorumId) {
    if (voting != null && formed != null && quorumId == quorumId()) {
      state = new Version(quorumId, start.step() + 1);
      lineage = lineage.with(state, formed.peers());
      voting = complete(voting, new Decision(true, ""));
    }
  }

  /** Ends the waits that are overdue. Returns whether the lighthouse has been silent too long. */
  boolean tick(long nowNanos) {
    if (overdue(asking, nowNanos, timeoutNanos)) {
      send(new No("it gave up waiting for the quorum"));
      asking = completeExceptionally(asking, peer.name() + " got no quorum: " + timedOut());
    }
    if (overdue(sharing, nowNanos, timeoutNanos)) {
      veto(timedOut());
    }
    if (voting != null && !voteWithdrawn && overdue(voting, nowNanos, timeoutNanos)) {
      // Only the lighthouse knows whether it is too late for that, so the wait goes on a little.
      voteWithdrawn = true;
      voting = new Pending<>(voting.future(), nowNanos);
      send(new No(timedOut()));
    } else if (voteWithdrawn && overdue(voting, nowNanos, heartbeatTimeoutNanos)) {
      send(new Leave());
      fail(
          "%s cannot learn whether step %s committed: %s"
              .formatted(peer.name(), start.step(), timedOut()));
    }
    return line != null && nowNanos - heardNanos > heartbeatTimeoutNanos;
  }

  private static boolean overdue(@Nullable Pending<?> pending, long nowNanos, long limitNanos) {
    return pending != null && nowNanos - pending.sinceNanos() >= limitNanos;
  }

  String timedOut() {
    return "timed out after %s ms, waiting for %s"
        .formatted(timeoutNanos / 1_000_000, waitingFor.isEmpty() ? "the others" : waitingFor);
  }

  /** Ends for good, without a word to the lighthouse. */
  void fail(String reason) {
    if (failure == null) {
      failure = reason;
      welcomed = false;
      broken(reason);
      asking = completeExceptionally(asking, reason);
      voting = completeExceptionally(voting, reason);
      later.execute(() -> admission.completeExceptionally(new UccException(reason)));
    }
  }

  private void broken(String reason) {
    open = false;
    if (formed != null && whyBroken.isEmpty()) {
      whyBroken = reason;
      long id = quorumId();
      later.execute(() -> listener.broken(id, reason));
    }
    sharing = completeExceptionally(sharing, reason);
  }

  private String whyClosed() {
    return whyBroken.isEmpty() ? "no step is open" : whyBroken;
  }

  private long quorumId() {
    return formed != null ? formed.quorum().id() : 0;
  }

  private void send(Message message) {
    if (line != null && welcomed) {
      line.send(message);
    }
  }

  /** Ends a wait, if there is one, and returns what its field holds from then on. */
  private <T> @Nullable Pending<T> complete(@Nullable Pending<T> pending, T value) {
    if (pending != null) {
      later.execute(() -> pending.future().complete(value));
    }
    return null;
  }

  private <T> @Nullable Pending<T> completeExceptionally(@Nullable Pending<T> pending, String why) {
    if (pending != null) {
      later.execute(() -> pending.future().completeExceptionally(new UccException(why)));
    }
    return null;
  }

  private static void check(boolean condition, String message) {
    if (!condition) {
      throw new IllegalStateException(message);
    }
  }
}
