package dev.ucc.managed;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DeviceStream;
import dev.ucc.Request;
import dev.ucc.UccException;
import dev.ucc.digest.Digests;
import dev.ucc.managed.protocol.Decision;
import dev.ucc.managed.step.StepQuorum;
import dev.ucc.managed.step.StepTeams;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a step, and the rule for every call in it: wait for the quorum, record a failure
 * in place of throwing it, and after one do nothing. Thread-safe, but for {@link #finish}.
 */
final class Step {
  private final StepQuorum meeting;
  private final StepCalls calls = new StepCalls();

  /** The kinds and roots of the step's collectives. A root learns nothing of the others' calls. */
  private final AtomicLong history = new AtomicLong(1);

  private final AtomicBoolean hasRunner = new AtomicBoolean();

  Step(StepQuorum meeting) {
    this.meeting = meeting;
  }

  StepQuorum meeting() {
    return meeting;
  }

  boolean isOpen() {
    return calls.isOpen();
  }

  void whileOpen(Object operation, Runnable action) {
    calls.whileOpen(operation, action);
  }

  boolean hasFailed() {
    return meeting.error() != null;
  }

  /** Returns whether the member may be waiting for a peer. This takes no lock. */
  boolean isBlocked() {
    return meeting.isSetUp() && (meeting.isPreparing() || calls.areUnfinished());
  }

  /** Has a thread run the chains that only a future's dependants wait for, until the step ends. */
  void runUnwaitedChains() {
    if (!hasRunner.getAndSet(true)) {
      Thread.ofPlatform().name("ucc-callbacks").daemon().start(calls::runUnwaitedChains);
    }
  }

  void fail(Throwable error) {
    meeting.fail(error);
  }

  /** Makes a call, and returns its result, or null if it has failed or was skipped. */
  <T> @Nullable T call(Object operation, Function<StepTeams, @Nullable T> action) {
    calls.enter(operation);
    try {
      StepTeams seat = meeting.seat();
      return seat == null || hasFailed() ? null : action.apply(seat);
    } catch (UccException e) {
      fail(e);
      return null;
    } finally {
      calls.leave();
    }
  }

  /** As {@link #call}, and returns whether it went well. */
  boolean run(Object operation, Consumer<StepTeams> action) {
    Boolean done =
        call(
            operation,
            seat -> {
              action.accept(seat);
              return true;
            });
    return done != null;
  }

  /** Starts a call, which gives null if this member has no part in it. */
  CallbackChain post(
      Object operation,
      @Nullable Collective collective,
      Function<StepTeams, @Nullable Request> start) {
    CallbackChain chain =
        call(operation, seat -> calls.add(new CallbackChain(this, start.apply(seat), collective)));
    return chain != null ? chain : CallbackChain.failed(this);
  }

  /** Runs a collective on this thread, which may own the buffers, or posts it. */
  ManagedWork<Buffer> collective(Collective collective, boolean blocking) {
    CallbackChain chain;
    if (!blocking) {
      chain = post(collective.kind(), collective, seat -> seat.post(collective));
    } else if (run(collective.kind(), seat -> seat.run(collective))) {
      chain = new CallbackChain(this, null, collective);
    } else {
      chain = CallbackChain.failed(this);
    }
    long call = Digests.mix(collective.root(), collective.kind().toString());
    history.accumulateAndGet(call, (earlier, next) -> Digests.mix(earlier + next));
    if (chain.hasCallFailed()) {
      meeting.checkSkipped(collective);
    }
    return LazyWork.of(chain, collective.destination());
  }

  void fence(Collective collective, DeviceStream posting, DeviceStream waiting) {
    if (isOpen()) {
      post("makeWait", null, seat -> seat.fence(collective, posting, waiting));
    }
  }

  /** Throws if the current thread is in a callback, for which the step's end would wait. */
  void checkCanFinish() {
    if (calls.isInCallback() || meeting.isHealingHere()) {
      throw new IllegalStateException("shouldCommit: a callback cannot end its own step");
    }
  }

  /** Settles all work, and has the members decide. */
  Decision finish(int minReplicas) {
    meeting.await();
    calls.settle();
    return meeting.decide(minReplicas, history.get());
  }

  /** Fails the step, and returns once no call has a user's buffer. */
  void abandon(String reason) {
    fail(new UccException(reason));
    if (!calls.isInCallback() && !meeting.isHealingHere()) {
      calls.settle();
    }
    meeting.abandon();
  }
}
