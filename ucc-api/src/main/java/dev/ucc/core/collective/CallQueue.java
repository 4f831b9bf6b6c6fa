package dev.ucc.core.collective;

import dev.ucc.Collective;
import dev.ucc.MemoryType;
import dev.ucc.Plan;
import dev.ucc.Request;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.failure.History;
import dev.ucc.core.job.Devices;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.Channel;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Failure;
import dev.ucc.core.progress.Pool;
import dev.ucc.core.progress.RequestHandle;
import dev.ucc.core.progress.Task;
import dev.ucc.jit.NotInlined;
import dev.ucc.reduce.Reducers;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.TlTask;
import java.io.IOException;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a team's collectives one at a time, in the order of posting. So a barrier drains the earlier
 * ones, whichever transports they take, and a rank that is far ahead holds only its own requests.
 *
 * <p>A blocking call is advanced by its own thread, and the rounds hear of it only if it takes more
 * than a moment.
 */
public final class CallQueue extends Task {
  /** The most calls that one step completes, so that a long queue does not keep the lock. */
  private static final int MAX_CALLS_A_STEP = 16;

  /** The most calls that a device is given ahead of their turn. */
  private static final int MAX_LAUNCHED = 256;

  private final Members members;
  private final Engine engine;
  private final PendingCalls pending;
  private final History history;
  private final FailureDetector detector;
  private final Runners runners;
  private final Reducers reducers;
  private final Devices devices;
  private final Trace trace;
  private final Pool<Call> spare = new Pool<>();
  private final Call.Queueing forCalls = new ForCalls();
  private final Consumer<Call> toSpare = this::keep;

  private @Nullable Call lastLaunched;
  private int launchedAhead;
  private long bytesGiven;
  private long bytesTaken;

  /** Whether the call after the launched ones has been found to need its turn. */
  private boolean heldBack;

  public CallQueue(
      Members members,
      Engine engine,
      PendingCalls pending,
      History history,
      FailureDetector detector,
      Runners runners,
      Reducers reducers,
      Devices devices,
      Trace trace) {
    this.members = members;
    this.engine = engine;
    this.pending = pending;
    this.history = history;
    this.detector = detector;
    this.runners = runners;
    this.reducers = reducers;
    this.devices = devices;
    this.trace = trace;
  }

  /** Returns the bytes in the sources of the calls that a transport has run without links. */
  public long bytesGiven() {
    return bytesGiven;
  }

  /** Returns the same for their destinations. */
  public long bytesTaken() {
    return bytesTaken;
  }

  /** Returns a history that can describe this package's calls. */
  public static History newHistory() {
    return new History(Signature::describe);
  }

  /** Runs a collective, after a prelude if one is given, and returns its number. */
  @NotInlined
  public long run(Collective collective, Purpose purpose, @Nullable Prelude prelude) {
    Call call = bind(collective, purpose);
    call.prelude = prelude;
    run(call);
    long number = call.number;
    call.number = 0;
    keep(call);
    return number;
  }

  void run(Call call) {
    submit(call, false);
    call.join();
  }

  public Request post(Collective collective) {
    return post(bind(collective, Purpose.USER));
  }

  Request post(Call call) {
    return post(call, new RequestHandle(engine));
  }

  @NotInlined
  Request post(Call call, RequestHandle request) {
    submit(call, true);
    request.hold(call);
    advanceSome();
    return request;
  }

  /** Checks a collective, to run it many times. */
  public Plan prepare(Collective collective) {
    detector.checkOpen(collective.kind());
    return new PreparedCall(engine, this, collective);
  }

  /** Returns a call for a plan, after the checks that a run would make. */
  Call prepare(Collective collective, Consumer<Call> pool) {
    Call call = rebind(collective, pool);
    call.arguments.checkAccess(false);
    runners.checkServed(call.arguments);
    return call;
  }

  /** Returns a call for a plan, which goes to the plan's own pool. */
  Call rebind(Collective collective, Consumer<Call> pool) {
    Call call = new Call(engine, members, forCalls, pool, true);
    call.arguments.bind(collective, Purpose.USER);
    return call;
  }

  private Call bind(Collective collective, Purpose purpose) {
    Call call = spare.take();
    if (call == null) {
      call = new Call(engine, members, forCalls, toSpare, false);
    }
    call.arguments.bind(collective, purpose);
    return call;
  }

  private void keep(Call call) {
    call.prelude = null;
    spare.give(call);
  }

  @SuppressWarnings("ReferenceEquality") // The constant is the only object of its name.
  private void submit(Call call, boolean posted) {
    SignedCall arguments = call.arguments;
    if (detector.isObstructed()) {
      detector.checkOpen(arguments.kind()); // Closing frees the team's buffers, so say that first.
    }
    boolean confined = arguments.checkAccess(posted);
    engine.catchUp();
    if (detector.isObstructed()) {
      detector.checkCall(arguments.kind(), call);
    }
    pending.checkOtherTeams(arguments);
    if (posted) {
      engine.schedule(this);
    }
    if (arguments.memoryType != MemoryType.HOST) {
      holdDevice(arguments);
    }
    pending.add(call);
    call.enqueue(confined);
  }

  private void holdDevice(SignedCall call) {
    DeviceCall device = call.holdDevice(devices);
    try {
      runners.reserveLaunch(call, device);
    } catch (RuntimeException | Error e) {
      call.releaseDevice();
      throw e;
    }
  }

  @Override
  protected int step() {
    detector.watch();
    return advanceSome();
  }

  @Override
  protected boolean isBusy() {
    return pending.head != null;
  }

  @NotInlined
  private int advanceSome() {
    int state = advance();
    int work = state;
    for (int calls = 1; state == TlTask.DONE && calls < MAX_CALLS_A_STEP; calls++) {
      state = advance();
      work += state;
    }
    return work;
  }

  /** Takes a step of the call whose turn it is, and returns a state of {@link TlTask}. */
  @NotInlined
  private int advance() {
    Call call = pending.head;
    if (call == null || pending.halted || !call.mayTouch()) {
      return TlTask.IDLE;
    }
    try {
      Runner runner = call.runner != null ? call.runner : start(call);
      if (runner == null) {
        return call.isReached() ? TlTask.DONE : TlTask.IDLE;
      }
      int state = runner.task().progress();
      if (call.fault != null) {
        detector.broke(call, call.fault);
        return TlTask.WORKED;
      } else if (state == TlTask.DONE) {
        if (call.arguments.parts != null) {
          call.arguments.parts.unpack(call.arguments.destination.memory);
        }
        runner.calls().count++;
        if (runner.messenger() == null || call.arguments.launch != null) {
          long elementBytes = call.arguments.type.byteSize();
          bytesGiven += call.arguments.source.count * elementBytes;
          bytesTaken += call.arguments.destination.count * elementBytes;
        }
        trace.end(call, runner);
        finish(call, null);
      } else {
        call.activity += state;
        if (call.arguments.launch != null) {
          launchAhead(call);
        }
      }
      return state;
    } catch (Throwable e) {
      detector.broke(call, e);
      return TlTask.WORKED;
    }
  }

  /** Numbers a call and starts its task. Returns null if it has ended, or must wait for an init. */
  @NotInlined
  private @Nullable Runner start(Call call) {
    SignedCall arguments = call.arguments;
    Prelude prelude = call.prelude;
    Runner runner = null;
    try {
      if (call.number == 0) {
        // A call that nothing serves takes no number, as when prepare refuses it.
        runner = prelude == null ? runners.ready(arguments) : null;
        call.number = arguments.sign(history, reducers);
        if (detector.isObstructed() && !detector.admits(call.number)) {
          return null;
        }
      }
      runner = runner != null ? runner : afterInit(call, prelude);
    } catch (Runners.Unserved e) {
      // Every member selects alike, so all skip the call and the team stays whole.
      finish(call, e);
    }
    if (runner != null) {
      call.runner = runner;
      trace.begin(call, runner);
      if (runner.messenger() != null) {
        runner.messenger().serve(call);
      }
      if (arguments.parts != null) {
        arguments.parts.pack(arguments.source.memory);
      }
      runner.task().start(arguments);
    }
    return runner;
  }

  private @Nullable Runner afterInit(Call call, @Nullable Prelude prelude) throws Runners.Unserved {
    if (prelude != null && !prelude.step(call.arguments.signature(0))) {
      return null;
    } else if (prelude != null && prelude.isWholeCall()) {
      finish(call, null);
      return null;
    }
    return runners.initialise(call.arguments);
  }

  private void finish(Call call, @Nullable Failure failure) {
    SignedCall arguments = call.arguments;
    history.complete(
        failure == null && arguments.form.meets, arguments.word1, arguments.agreedCount);
    if (launchedAhead == 0) {
      heldBack = false;
    } else if (--launchedAhead == 0) {
      lastLaunched = null;
    }
    pending.finish(call, failure);
  }

  /**
   * Hands the calls behind a launched one to their device too, up to the first that needs the host,
   * so that the device does not wait for each one's end to be seen.
   */
  private void launchAhead(Call first) throws IOException {
    Call call = (lastLaunched == null ? first : lastLaunched).next;
    for (;
        call != null && !heldBack && call.arguments.device != null && launchedAhead < MAX_LAUNCHED;
        call = call.next) {
      LaunchTask launcher = runners.launcher(call.arguments);
      heldBack = launcher == null;
      if (launcher == null || !detector.isSound()) {
        return;
      }
      launcher.launch(call.arguments);
      lastLaunched = call;
      launchedAhead++;
    }
  }

  private final class ForCalls implements Call.Queueing {
    @Override
    public int advance() {
      return CallQueue.this.advance();
    }

    @Override
    public void attend() {
      engine.schedule(CallQueue.this);
    }

    @Override
    public void interrupted(Call call) {
      detector.interrupted(call);
    }

    @Override
    public Collection<Channel> channels() {
      return runners.channels();
    }
  }
}
