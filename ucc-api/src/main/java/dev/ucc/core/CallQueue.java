package dev.ucc.core;

import dev.ucc.UccException;
import dev.ucc.spi.TlTask;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a team's collectives one at a time, in the order of posting. So a barrier drains the earlier
 * ones, whichever transports they take, and a rank that is far ahead holds only its own requests.
 */
final class CallQueue {
  /** The most calls that a device is given ahead of their turn. */
  private static final int MAX_LAUNCHED = 256;

  private final CoreTeam team;
  private final Trace trace;
  private @Nullable Call head;
  private @Nullable Call tail;
  private @Nullable Runner running;
  private @Nullable Call lastLaunched;
  private int launchedAhead;

  /** Whether the call after the launched ones has been found to need its turn. */
  private boolean heldBack;

  private boolean halted;

  CallQueue(CoreTeam team, Trace trace) {
    this.team = team;
    this.trace = trace;
  }

  /** Returns the call whose turn it is. */
  @Nullable Call head() {
    return head;
  }

  /** Returns the members that the running call waits for, as far as the core can tell. */
  List<Integer> awaitedRanks() {
    return running == null || running.messenger() == null
        ? List.of()
        : running.messenger().awaitedRanks();
  }

  void add(Call call) {
    if (tail == null) {
      head = call;
    } else {
      tail.next = call;
    }
    tail = call;
  }

  /** Advances the calls that this thread may touch, and returns how many things it did. */
  int step() {
    int work = 0;
    for (Call call; (call = head) != null && !halted && call.mayTouch(); work++) {
      int state = TlTask.IDLE;
      try {
        state = advance(call);
        if (call.launch != null) {
          launchAhead(call);
        }
      } catch (Throwable e) {
        call.broke(e);
      }
      Throwable fault = call.fault();
      if (fault != null) {
        team.health.broke(call, fault);
        return work + 1;
      } else if (state == TlTask.WORKED) {
        call.markActive();
        return work + 1;
      } else if (state == TlTask.IDLE) {
        return work;
      }
    }
    return work;
  }

  private int advance(Call call) throws IOException {
    Runner runner = running;
    int polls = 0;
    if (runner == null) {
      Prelude prelude = call.prelude;
      if (call.number == 0) {
        try {
          runner = prelude == null ? team.runners.ready(call.arguments) : null;
        } catch (UccException unserved) {
          return skip(call, unserved); // It takes no number, as when prepare refuses it.
        }
        call.begin(team.history);
        if (!team.health.admits(call)) {
          return TlTask.WORKED;
        }
      }
      if (prelude != null && !prelude.step()) {
        return TlTask.IDLE;
      } else if (prelude != null && prelude.isWholeCall()) {
        finish(call, null);
        return TlTask.DONE;
      }
      try {
        runner = runner != null ? runner : team.runners.find(call.arguments, call.device());
      } catch (UccException unserved) {
        return skip(call, unserved);
      }
      if (runner == null) {
        return TlTask.IDLE;
      }
      start(call, runner);
      polls = call.posted ? 0 : team.context.engine.quickPolls();
    }
    int state = poll(call, runner.task(), polls);
    if (state == TlTask.DONE && call.fault() == null) {
      runner.tally().calls++;
      trace.end(call, runner);
      finish(call, null);
    }
    return state;
  }

  /**
   * Takes a step, and then looks so many times for one more: a short call's answer is often near.
   */
  private static int poll(Call call, TlTask task, int looks) throws IOException {
    int state = TlTask.IDLE;
    for (int look = 0; look <= looks && call.fault() == null; look++) {
      int now = task.progress();
      if (now == TlTask.DONE || (now == TlTask.WORKED && look > 0)) {
        return now;
      }
      state = Math.max(state, now);
    }
    return state;
  }

  /**
   * Every member selects alike, so all skip a call that nothing serves and the team stays whole.
   */
  private int skip(Call call, UccException unserved) {
    finish(call, unserved);
    return TlTask.DONE;
  }

  /**
   * Hands the calls behind a launched one to their device too, up to the first that needs the host,
   * so that the device does not wait for each one's end to be seen.
   */
  private void launchAhead(Call first) throws IOException {
    Call call = (lastLaunched == null ? first : lastLaunched).next;
    for (;
        call != null && !heldBack && call.device() != null && launchedAhead < MAX_LAUNCHED;
        call = call.next) {
      LaunchTask launcher = team.runners.launcher(call.arguments);
      heldBack = launcher == null;
      if (launcher == null || !team.health.isSound()) {
        return;
      }
      launcher.launch(call);
      lastLaunched = call;
      launchedAhead++;
    }
  }

  private void start(Call call, Runner runner) {
    running = runner;
    trace.begin(call, runner);
    if (runner.messenger() != null) {
      runner.messenger().serve(call);
    }
    runner.task().start(call);
  }

  private void finish(Call call, @Nullable UccException failure) {
    team.history.complete(call.arguments, failure == null);
    if (running != null && running.messenger() != null) {
      running.messenger().serve(null);
    }
    running = null;
    head = call.next;
    tail = head == null ? null : tail;
    call.next = null;
    if (launchedAhead == 0) {
      heldBack = false;
    } else if (--launchedAhead == 0) {
      lastLaunched = null;
    }
    call.releaseDevice();
    if (call.posted) {
      call.arguments.clear();
    }
    call.end(failure);
  }

  /** Stops for good, and lets go of the running call's buffers. The team has closed its port. */
  void halt() {
    halted = true;
    Runner runner = running;
    running = null;
    if (runner != null) {
      try {
        runner.task().abandon();
      } catch (RuntimeException e) {
        Log.warn(runner.transport() + " failed to abandon a call: " + e);
      }
    }
  }

  /** Ends all calls, each with its own exception. */
  void failAll(Function<Call, RuntimeException> exception) {
    halt();
    for (Call call; (call = head) != null; ) {
      head = call.next;
      call.next = null;
      call.releaseDevice();
      call.end(exception.apply(call));
    }
    tail = null;
  }
}
