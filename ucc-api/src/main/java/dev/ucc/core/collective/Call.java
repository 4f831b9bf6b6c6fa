package dev.ucc.core.collective;

import dev.ucc.DeviceStream;
import dev.ucc.UccException;
import dev.ucc.core.failure.Mismatch;
import dev.ucc.core.failure.WatchedCall;
import dev.ucc.core.job.Log;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.Channel;
import dev.ucc.core.message.Envelope;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Failure;
import dev.ucc.core.progress.Goal;
import dev.ucc.spi.TlLaunch;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One collective's place in its team's queue. */
final class Call extends WatchedCall {
  final SignedCall arguments;

  /** What the call does first, once it has its number. */
  @Nullable Prelude prelude;

  /** What runs it, once it has started. */
  @Nullable Runner runner;

  long number;
  long activity;
  long postedNanos;

  /** Breaks ties between deadlines. */
  long serial;

  /** What a link's side has thrown. The queue acts on it, once the task has returned. */
  @Nullable Throwable fault;

  @Nullable Call next;

  /**
   * Whether a stream waits for it, so that its device orders it before that stream's later calls.
   */
  boolean orderedByStream;

  private final Queueing queue;
  private final Consumer<Call> pool;

  /** Whether it keeps its arguments for another run. */
  private final boolean planned;

  /** What a call needs from its queue. */
  interface Queueing {
    /** Advances the call whose turn it is, and returns how many things that did. */
    int advance();

    /** Has the rounds advance the queue, and watch its clocks. */
    void attend();

    void interrupted(Call call);

    /** Returns the channels over which the team's collectives get their messages. */
    Collection<Channel> channels();
  }

  Call(Engine engine, Members members, Queueing queue, Consumer<Call> pool, boolean planned) {
    super(engine);
    this.planned = planned;
    this.queue = queue;
    this.pool = pool;
    arguments = new SignedCall(members, this::describe);
  }

  void enqueue(boolean confined) {
    begin(confined);
  }

  /** Ends the call, and lets go of its device. If it is not complete, that stops its work there. */
  void close(@Nullable Failure failure) {
    runner = null;
    next = null;
    if (arguments.device != null) {
      orderedByStream = false;
      Log.ifThrows("a call failed to release its device", arguments::releaseDevice);
    }
    if (!planned) {
      arguments.clear();
    }
    end(failure);
  }

  @Override
  public int poll() {
    return queue.advance();
  }

  @Override
  public boolean needsRounds() {
    return false;
  }

  @Override
  public void prolonged() {
    queue.attend();
  }

  @Override
  public void interrupted() {
    queue.interrupted(this);
  }

  @Override
  protected void recycle() {
    number = 0;
    pool.accept(this);
  }

  @Override
  protected boolean makeWait(DeviceStream stream) {
    await(new Enqueued());
    TlLaunch launch = arguments.launch;
    if (launch == null) {
      return false;
    }
    try {
      launch.makeWait(stream);
      orderedByStream = true;
    } catch (IOException e) {
      throw new UccException(describe() + ": the stream cannot wait for it: " + e.getMessage(), e);
    }
    return true;
  }

  /** That the call is in its device's queue, or has ended. */
  private final class Enqueued implements Goal {
    @Override
    public boolean isReached() {
      try {
        return Call.this.isReached() || (arguments.launch != null && arguments.launch.isEnqueued());
      } catch (IOException e) {
        return false; // The queue meets the same exception, and ends the call.
      }
    }

    @Override
    public void interrupted() {
      Call.this.interrupted();
    }
  }

  @Override
  public String describe() {
    return name() + (number == 0 ? "" : " #" + number) + " on " + arguments.members.name();
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public String name() {
    return Signature.name(arguments.word1);
  }

  @Override
  public long timeoutNanos() {
    return arguments.timeoutNanos;
  }

  @Override
  public long postedNanos() {
    return postedNanos;
  }

  @Override
  public long activity() {
    return activity;
  }

  @Override
  public List<Integer> awaitedRanks() {
    return runner == null || runner.messenger() == null
        ? List.of()
        : runner.messenger().awaitedRanks();
  }

  @Override
  public void checkUnclaimedMessages() {
    for (Channel channel : queue.channels()) {
      Envelope message = channel.unclaimed();
      if (message != null && (int) (message.label0() - arguments.signature(0)) <= 0) {
        int rank = arguments.members.teamRank(channel.peer());
        arguments.checkSignature(rank, message.label0(), message.label1(), message.label2());
      }
    }
  }

  @Override
  public @Nullable Mismatch mismatch() {
    return arguments.mismatch;
  }
}
