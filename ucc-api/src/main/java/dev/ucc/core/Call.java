package dev.ucc.core;

import dev.ucc.CollectiveKind;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.DataType;
import dev.ucc.DeviceStream;
import dev.ucc.ReduceOp;
import dev.ucc.UccException;
import dev.ucc.core.call.Arguments;
import dev.ucc.core.call.Signature;
import dev.ucc.core.fault.Cause;
import dev.ucc.core.fault.History;
import dev.ucc.core.fault.Standing;
import dev.ucc.core.fault.Verdicts;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Goal;
import dev.ucc.core.progress.Operation;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.Reducer;
import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlLaunch;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One collective on one rank, from its checks to its end. Blocking calls reuse the object. */
final class Call extends Operation implements TlCall {
  final Arguments arguments;

  /** What the call does first, once it has its number. */
  @Nullable Prelude prelude;

  /** The call's place among the team's, or 0 until its turn comes. */
  long number;

  /** Whether the buffers are let go at the end, since a request may be kept for long. */
  boolean posted;

  /** What the device has been given, if a device runs the call. */
  @Nullable TlLaunch launch;

  @Nullable Call next;

  private final CoreTeam team;
  private @Nullable DeviceCall device;
  private long word0;
  private @Nullable Throwable fault;
  private @Nullable Cause mismatch;
  private boolean explained;
  private @Nullable Reducer reducer;
  private @Nullable DataType reducerType;
  private @Nullable ReduceOp reducerOp;

  Call(CoreTeam team) {
    super(team.context.engine);
    this.team = team;
    Members members = team.members;
    arguments = new Arguments(members.rank(), members.size(), members.placement().hosts());
  }

  /** Takes hold of the buffers' device, on the thread that makes the call. */
  void holdDevice() {
    device =
        team.context.devices.begin(
            kind(),
            arguments.memoryType(),
            arguments.source().range(),
            arguments.destination().range(),
            arguments.stream());
  }

  /** Lets go of the device. If the call is not complete, that stops its work there. */
  void releaseDevice() {
    if (device != null) {
      try (DeviceCall _ = device;
          TlLaunch _ = launch) {
        device = null;
        launch = null;
      } catch (RuntimeException e) {
        Log.warn(describe() + " failed to release its device: " + e);
      }
    }
  }

  @Override
  public boolean makeWait(DeviceStream stream) {
    team.context.engine.await(new Enqueued(), Engine.FOREVER);
    if (launch == null) {
      return false;
    }
    try {
      launch.makeWait(stream);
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
        return Call.this.isReached() || (launch != null && launch.isEnqueued());
      } catch (IOException e) {
        return false; // The queue meets the same exception, and ends the call.
      }
    }

    @Override
    public void interrupted() {
      Call.this.interrupted();
    }
  }

  /** Gives the call its number and signature. */
  @SuppressWarnings("ReferenceEquality") // An equal type would only cost a second look-up.
  void begin(History history) {
    word0 = history.start(arguments);
    number = history.started();
    ReduceOp op = arguments.op();
    if (op != null && (op != reducerOp || arguments.type() != reducerType)) {
      reducer = team.context.reducers.get(arguments.type(), op);
      reducerOp = op;
      reducerType = arguments.type();
    }
  }

  /** Notes an exception from a link's side. The queue acts on it, once the task has returned. */
  void broke(Throwable cause) {
    fault = fault == null ? cause : fault;
  }

  @Nullable Throwable fault() {
    return fault;
  }

  /** Returns the difference that a check of this call has found. */
  @Nullable Cause mismatch() {
    return mismatch;
  }

  /** Returns whether {@link #mismatch} shows the difference, or only that there is one. */
  boolean isMismatchExplained() {
    return explained;
  }

  @Override
  public String describe() {
    String name = Signature.name(arguments.word1());
    return name + (number == 0 ? "" : " #" + number) + " on " + team.members.name();
  }

  @Override
  public boolean needsFullRounds() {
    return false;
  }

  @Override
  public void interrupted() {
    team.health.interrupted(this);
  }

  @Override
  public CollectiveKind kind() {
    return arguments.kind();
  }

  @Override
  public CallShape shape() {
    return arguments;
  }

  @Override
  public @Nullable DeviceCall device() {
    return device;
  }

  @Override
  public long sourceAddress() {
    return arguments.source().address();
  }

  @Override
  public long destinationAddress() {
    return arguments.destination().address();
  }

  @Override
  public int root() {
    return arguments.root();
  }

  @Override
  public MemorySegment source() {
    return arguments.source().memory();
  }

  @Override
  public MemorySegment destination() {
    return arguments.destination().memory();
  }

  @Override
  public long sourceOffset(int rank) {
    return arguments.source().offset(rank);
  }

  @Override
  public long sourceBytes(int rank) {
    return arguments.source().bytes(rank);
  }

  @Override
  public long destinationOffset(int rank) {
    return arguments.destination().offset(rank);
  }

  @Override
  public long destinationBytes(int rank) {
    return arguments.destination().bytes(rank);
  }

  @Override
  public boolean inPlace() {
    return arguments.inPlace();
  }

  @Override
  public Reducer reducer() {
    if (reducer == null || arguments.op() == null) {
      throw new IllegalStateException(kind() + " is no reduction");
    }
    return reducer;
  }

  @Override
  public long signature(int word) {
    return word == 0 ? word0 : word == 1 ? arguments.word1() : arguments.agreedCount();
  }

  @Override
  public void checkSignature(int rank, long theirs0, long theirs1, long theirs2) {
    if (theirs0 != word0 || theirs1 != arguments.word1() || theirs2 != arguments.agreedCount()) {
      throw differs(rank, theirs0, theirs1, theirs2);
    }
  }

  private CollectiveMismatchException differs(int rank, long theirs0, long theirs1, long theirs2) {
    long theirNumber = number + (int) (theirs0 - word0);
    explained =
        theirNumber == number
            && !Signature.namesUsers(theirs1)
            && (theirs1 != arguments.word1() || theirs2 != arguments.agreedCount());
    return found(rank, arguments.describe(), theirNumber, History.text(theirs1, theirs2));
  }

  @Override
  public void checkLength(int rank, long sentBytes, long expectedBytes) {
    if (sentBytes != expectedBytes) {
      int size = arguments.type().byteSize();
      int me = team.members.rank();
      explained = true;
      throw found(
          rank,
          arguments.describe() + ", expecting " + expectedBytes / size + " from rank " + rank,
          number,
          arguments.describe() + ", sending " + sentBytes / size + " to rank " + me);
    }
  }

  private CollectiveMismatchException found(
      int rank, String mine, long theirNumber, String theirs) {
    Members members = team.members;
    mismatch =
        Verdicts.mismatch(
            members.describe(members.rank()),
            new Standing.Entry(number, 0, 0, 0, mine),
            members.describe(rank),
            new Standing.Entry(theirNumber, 0, 0, 0, theirs));
    return new CollectiveMismatchException(describe() + ": " + mismatch.message());
  }
}
