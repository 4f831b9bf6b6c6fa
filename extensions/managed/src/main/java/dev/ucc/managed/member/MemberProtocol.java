package dev.ucc.managed.member;

import dev.ucc.UccException;
import dev.ucc.managed.protocol.Agreement;
import dev.ucc.managed.protocol.Decision;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.MemberSettings;
import dev.ucc.managed.protocol.MessageChannel;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.managed.protocol.QuorumMessage;
import dev.ucc.managed.protocol.QuorumMessage.Again;
import dev.ucc.managed.protocol.QuorumMessage.Ask;
import dev.ucc.managed.protocol.QuorumMessage.Broken;
import dev.ucc.managed.protocol.QuorumMessage.Committed;
import dev.ucc.managed.protocol.QuorumMessage.Compared;
import dev.ucc.managed.protocol.QuorumMessage.Digest;
import dev.ucc.managed.protocol.QuorumMessage.Echo;
import dev.ucc.managed.protocol.QuorumMessage.Finished;
import dev.ucc.managed.protocol.QuorumMessage.Formed;
import dev.ucc.managed.protocol.QuorumMessage.Hello;
import dev.ucc.managed.protocol.QuorumMessage.Leave;
import dev.ucc.managed.protocol.QuorumMessage.No;
import dev.ucc.managed.protocol.QuorumMessage.Overdue;
import dev.ucc.managed.protocol.QuorumMessage.Probe;
import dev.ucc.managed.protocol.QuorumMessage.Pulse;
import dev.ucc.managed.protocol.QuorumMessage.Refused;
import dev.ucc.managed.protocol.QuorumMessage.Rewind;
import dev.ucc.managed.protocol.QuorumMessage.Share;
import dev.ucc.managed.protocol.QuorumMessage.Shared;
import dev.ucc.managed.protocol.QuorumMessage.Unheard;
import dev.ucc.managed.protocol.QuorumMessage.Welcome;
import dev.ucc.managed.protocol.QuorumMessage.Yes;
import dev.ucc.managed.protocol.StateVersion;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A member's side of the protocol, with no thread, socket or clock of its own. {@link
 * QuorumService} describes its calls. One thread at a time may call it.
 */
public final class MemberProtocol {
  private static final int MAX_REASON_CHARS = 2000;

  private record Pending<T>(CompletableFuture<T> future, long sinceNanos) {
    Pending(long sinceNanos) {
      this(new CompletableFuture<>(), sinceNanos);
    }
  }

  private final MemberId peer;
  private final MemberSettings terms;
  private final long timeoutNanos;
  private final long warnNanos;
  private final MemberListener listener;

  /** Runs all that reaches the user's code, after the call that caused it. */
  private final Executor later;

  private final CompletableFuture<Boolean> admission = new CompletableFuture<>();
  private StateVersion state;
  private QuorumService.Standing standing = QuorumService.Standing.ACTIVE;
  private int rewinds;

  private @Nullable MessageChannel line;
  private boolean welcomed;
  private long heartbeatTimeoutNanos;
  private long heardNanos;
  private String waitingFor = "";
  private boolean tooFew;
  private boolean warned;
  private @Nullable String failure;

  private long serial;
  private @Nullable Formed formed;

  /** The state that the last step given out starts from. */
  private StateVersion start = StateVersion.NONE;

  /** Whether a step has been given out and not voted on, and its quorum stands. */
  private boolean open;

  private String whyBroken = "";
  private @Nullable Pending<Quorum> asking;
  private @Nullable Pending<List<byte[]>> sharing;
  private @Nullable Pending<Decision> voting;
  private @Nullable Pending<Agreement> comparing;
  private String lastDrift = "";
  private boolean comparesInStep;
  private boolean voteWithdrawn;

  /** Whether this member's state differs from others', and none has a majority. */
  private boolean tied;

  public MemberProtocol(
      MemberId peer,
      long step,
      MemberSettings terms,
      long warnNanos,
      MemberListener listener,
      Executor later) {
    this.peer = peer;
    this.terms = terms;
    this.warnNanos = warnNanos;
    timeoutNanos = terms.timeoutNanos();
    this.listener = listener;
    this.later = later;
    state = StateVersion.own(peer, step);
    heartbeatTimeoutNanos = timeoutNanos;
  }

  /** Completes when a lighthouse first admits this member. */
  CompletableFuture<Boolean> admission() {
    return admission;
  }

  public StateVersion state() {
    return state;
  }

  public QuorumService.Standing standing() {
    return standing;
  }

  String lastDrift() {
    return lastDrift;
  }

  public String whyEnded() {
    return failure == null ? "" : failure;
  }

  long heartbeatTimeoutNanos() {
    return heartbeatTimeoutNanos;
  }

  public boolean failed() {
    return failure != null;
  }

  public CompletableFuture<Quorum> ask(long nowNanos) {
    if (failure != null) {
      return CompletableFuture.failedFuture(new UccException(failure));
    }
    check(voting == null, "ask: the last step is not decided yet");
    if (asking == null) {
      veto("it began another step", -1);
      warned = false;
      asking = new Pending<>(nowNanos);
      send(new Ask(++serial, state));
    }
    return asking.future();
  }

  void withdraw(String reason) {
    if (asking != null) {
      send(new No("it gave up waiting for the quorum", -1));
      asking = completeExceptionally(asking, reason);
    }
  }

  public CompletableFuture<Agreement> compare(long digest, boolean closing, long nowNanos) {
    comparing = complete(comparing, Agreement.SAME);
    if (!welcomed) {
      return CompletableFuture.completedFuture(tied ? Agreement.TIE : Agreement.SAME);
    }
    comparesInStep = open;
    comparing = new Pending<>(nowNanos);
    send(new Digest(state, digest, closing));
    return comparing.future();
  }

  private void compared(Compared result) {
    if (!result.state().equals(state)) {
      return;
    }
    lastDrift = result.detail();
    comparing = complete(comparing, result.agreement());
    if (result.agreement() == Agreement.DRIFTED) {
      state = StateVersion.NONE;
      later.execute(() -> listener.warn(result.detail()));
    } else if (result.agreement() == Agreement.TIE) {
      tied = true;
      send(new Leave(false));
      fail(result.detail());
    }
  }

  public void rewound(long step) {
    if (standing == QuorumService.Standing.MUST_REWIND) {
      standing = QuorumService.Standing.ACTIVE;
      state = step < 0 ? state : new StateVersion(-peer.incarnation() - ++rewinds, step);
    }
  }

  public void unheard(long quorumId, List<Integer> indices) {
    send(new Unheard(quorumId, indices));
  }

  public CompletableFuture<List<byte[]>> allgather(long quorumId, byte[] value, long nowNanos) {
    if (!open || quorumId != quorumId()) {
      return CompletableFuture.failedFuture(new UccException(whyClosed()));
    }
    check(sharing == null, "allgather: the last one has not ended");
    sharing = new Pending<>(nowNanos);
    send(new Share(quorumId, value));
    return sharing.future();
  }

  /** Notes that the user's state is now that which the step starts from, or is worthless. */
  public void holds(boolean loaded) {
    check(asking == null && voting == null, "the state may change only between ask and vote");
    state = loaded ? start : StateVersion.NONE;
  }

  public CompletableFuture<Decision> vote(long calls, long nowNanos) {
    if (voting == null) {
      if (!open) {
        return CompletableFuture.completedFuture(new Decision(false, whyClosed()));
      }
      check(state.equals(start), "vote: this member has not loaded its donor's state");
      check(sharing == null, "vote: an allgather has not ended");
      open = false;
      voteWithdrawn = false;
      voting = new Pending<>(nowNanos);
      send(new Yes(quorumId(), calls));
    }
    return voting.future();
  }

  public void veto(String reason, int suspect) {
    if (open) {
      send(new No(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)), suspect));
      broken(peer.name() + " voted no: " + reason);
    }
  }

  /** Ends for good, and returns whether a lighthouse was told. */
  public boolean leave(boolean finished) {
    boolean told = welcomed && failure == null;
    send(new Leave(finished));
    fail(peer.name() + " has left the job");
    return told;
  }

  public void connected(MessageChannel line, long nowNanos) {
    this.line = line;
    heardNanos = nowNanos;
    waitingFor = "the lighthouse to admit it";
    long doubtfulStep = voting != null ? start.step() : -1;
    if (failure == null) {
      List<MemberId> peers = formed == null ? List.of() : formed.peers();
      line.send(new Hello(peer, terms, state, quorumId(), peers, start, doubtfulStep));
    }
  }

  /** Takes the end of the connection, or a failure to make one. A vote stays in doubt. */
  public void disconnected(String cause) {
    line = null;
    welcomed = false;
    waitingFor = "the lighthouse, which is out of reach: " + cause;
    broken(peer.name() + " lost the lighthouse: " + cause);
    comparing = complete(comparing, Agreement.SAME);
  }

  /** Throws an {@link IllegalArgumentException} for a message that no lighthouse sends. */
  public void receive(QuorumMessage message, long nowNanos) {
    heardNanos = nowNanos;
    if (failure != null) {
      return;
    }
    switch (message) {
      case Again again -> again(again.serial());
      case Committed committed -> committed(committed.quorumId());
      case Pulse pulse -> {
        waitingFor = pulse.waitingFor();
        tooFew = pulse.tooFew();
        send(new Echo(pulse.sentNanos(), open && listener.isBlocked()));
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
      case Compared result -> compared(result);
      case Probe probe -> later.execute(() -> listener.probe(probe.quorumId(), probe.number()));
      case Overdue late ->
          later.execute(() -> listener.overdue(Duration.ofNanos(late.waitedNanos())));
      case Rewind rewind -> rewind(rewind.serial());
      case Finished end -> finished(end.step());
      default -> throw new IllegalArgumentException("no lighthouse sends " + message);
    }
  }

  /** The lighthouse says this once, so it holds even if the ask has timed out meanwhile. */
  private void rewind(long answered) {
    standing = QuorumService.Standing.MUST_REWIND;
    if (answered == serial) {
      asking = completeExceptionally(asking, "no member holds the job's state any more");
    }
  }

  private void finished(long step) {
    later.execute(() -> admission.complete(true));
    fail("the job has finished at step %s without %s".formatted(step, peer.name()));
    standing = QuorumService.Standing.FINISHED;
    later.execute(listener::finished);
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
      standing = QuorumService.Standing.ACTIVE;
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
      state = new StateVersion(quorumId, start.step() + 1);

      voting = complete(voting, new Decision(true, ""));
    }
  }

  /** Ends the waits that are overdue. Returns whether the lighthouse has been silent too long. */
  public boolean tick(long nowNanos) {
    if (overdue(asking, nowNanos, timeoutNanos)) {
      giveUpAsking();
    } else if (!warned && overdue(asking, nowNanos, warnNanos)) {
      warned = true;
      String text =
          "%s has no quorum after %s ms, and is waiting for %s"
              .formatted(peer.name(), warnNanos / 1_000_000, awaited());
      later.execute(() -> listener.warn(text));
    }
    if (overdue(comparing, nowNanos, timeoutNanos)) {
      if (comparesInStep) {
        veto(timedOut(), -1);
      }
      comparing = complete(comparing, Agreement.SAME);
    }
    if (overdue(sharing, nowNanos, timeoutNanos)) {
      veto(timedOut(), -1);
    }
    if (voting != null && !voteWithdrawn && overdue(voting, nowNanos, timeoutNanos)) {
      // Only the lighthouse knows whether it is too late for that, so the wait goes on a little.
      voteWithdrawn = true;
      voting = new Pending<>(voting.future(), nowNanos);
      send(new No(timedOut(), -1));
    } else if (voteWithdrawn && overdue(voting, nowNanos, heartbeatTimeoutNanos)) {
      send(new Leave(false));
      fail(
          "%s cannot learn whether step %s committed: %s"
              .formatted(peer.name(), start.step(), timedOut()));
    }
    return line != null && nowNanos - heardNanos > heartbeatTimeoutNanos;
  }

  /** Without the lighthouse or enough members there is no job; other waits cost only a step. */
  private void giveUpAsking() {
    String reason = peer.name() + " got no quorum: " + timedOut();
    if (tooFew || !welcomed) {
      send(new Leave(false));
      fail(reason);
    } else {
      withdraw(reason);
    }
  }

  private static boolean overdue(@Nullable Pending<?> pending, long nowNanos, long limitNanos) {
    return pending != null && nowNanos - pending.sinceNanos() >= limitNanos;
  }

  String timedOut() {
    return "timed out after %s ms, waiting for %s".formatted(timeoutNanos / 1_000_000, awaited());
  }

  private String awaited() {
    return waitingFor.isEmpty() ? "the others" : waitingFor;
  }

  /** Ends for good, without a word to the lighthouse. */
  void fail(String reason) {
    if (failure == null) {
      failure = reason;
      standing = QuorumService.Standing.FAILED;
      welcomed = false;
      broken(reason);
      comparing = complete(comparing, Agreement.SAME);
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
    if (comparesInStep) {
      comparing = completeExceptionally(comparing, reason);
    }
  }

  private String whyClosed() {
    return whyBroken.isEmpty() ? "no step is open" : whyBroken;
  }

  private long quorumId() {
    return formed != null ? formed.quorum().id() : 0;
  }

  private void send(QuorumMessage message) {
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
