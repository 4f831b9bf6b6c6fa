package dev.ucc.core.collective;

import dev.ucc.CollectiveMismatchException;
import dev.ucc.core.failure.Cause;
import dev.ucc.core.failure.History;
import dev.ucc.core.failure.MemberPosition;
import dev.ucc.core.failure.Mismatch;
import dev.ucc.core.failure.PositionAnalysis;
import dev.ucc.core.job.Devices;
import dev.ucc.core.job.Members;
import dev.ucc.reduce.Reducers;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.Reducer;
import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlLaunch;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A collective as a transport sees it: its arguments, and from its turn on its signature. */
final class SignedCall extends Arguments implements TlCall {
  final Members members;
  @Nullable DeviceCall device;

  /** What the device has been given, if a device runs the call. */
  @Nullable TlLaunch launch;

  @Nullable Mismatch mismatch;
  private final Supplier<String> name;
  private long number;
  private long word0;
  private @Nullable Reducer reducer;

  // The last description that was needed, and the call that it is of.
  private String text = "";
  private long textWord1;
  private long textCount;
  private long textDetail;

  /** Takes what gives the start of an error's message. */
  SignedCall(Members members, Supplier<String> name) {
    super(members.rank(), members.size(), members.placement().hosts());
    this.members = members;
    this.name = name;
  }

  /** Gives the call its signature and its arithmetic, and returns its number. */
  long sign(History history, Reducers reducers) {
    word0 = history.start(word1, agreedCount, detail, detail == 0 ? null : text());
    reducer = op == null ? null : reducers.get(type, op);
    number = history.started();
    return number;
  }

  /** Describes the call, without allocating if it repeats the last that needed it. */
  private String text() {
    if (detail != textDetail || word1 != textWord1 || agreedCount != textCount) {
      text = describe();
      textDetail = detail;
      textWord1 = word1;
      textCount = agreedCount;
    }
    return text;
  }

  /** Takes hold of the buffers' device, on the thread that makes the call. */
  DeviceCall holdDevice(Devices devices) {
    device = devices.begin(kind(), memoryType, source.range(), destination.range(), stream);
    return device;
  }

  void releaseDevice() {
    try (DeviceCall _ = device;
        TlLaunch _ = launch) {
      device = null;
      launch = null;
    }
  }

  @Override
  public CallShape shape() {
    return this;
  }

  @Override
  public @Nullable DeviceCall device() {
    return device;
  }

  @Override
  public long sourceAddress() {
    return source.address();
  }

  @Override
  public long destinationAddress() {
    return destination.address();
  }

  @Override
  public int root() {
    return root;
  }

  @Override
  public MemorySegment source() {
    return source.memory;
  }

  @Override
  public MemorySegment destination() {
    return destination.memory;
  }

  @Override
  public long sourceOffset(int rank) {
    return source.offset(rank);
  }

  @Override
  public long sourceBytes(int rank) {
    return source.bytes(rank);
  }

  @Override
  public long destinationOffset(int rank) {
    return destination.offset(rank);
  }

  @Override
  public long destinationBytes(int rank) {
    return destination.bytes(rank);
  }

  @Override
  public boolean inPlace() {
    return inPlace;
  }

  @Override
  public Reducer reducer() {
    if (reducer == null) {
      throw new IllegalStateException(kind() + " is no reduction");
    }
    return reducer;
  }

  @Override
  public long signature(int word) {
    return word == 0 ? word0 : word == 1 ? word1 : agreedCount;
  }

  @Override
  public void checkSignature(int rank, long theirs0, long theirs1, long theirs2) {
    if (((theirs0 ^ word0) | (theirs1 ^ word1) | (theirs2 ^ agreedCount)) != 0) {
      throw differs(rank, theirs0, theirs1, theirs2);
    }
  }

  private CollectiveMismatchException differs(int rank, long theirs0, long theirs1, long theirs2) {
    long theirNumber = number + (int) (theirs0 - word0);
    boolean explained =
        theirNumber == number
            && !Signature.namesUsers(theirs1)
            && (theirs1 != word1 || theirs2 != agreedCount);
    return found(rank, describe(), theirNumber, Signature.describe(theirs1, theirs2), explained);
  }

  @Override
  public void checkLength(int rank, long sentBytes, long expectedBytes) {
    if (sentBytes != expectedBytes) {
      throw found(
          rank,
          describe() + ", expecting " + expectedBytes / type.byteSize() + " from rank " + rank,
          number,
          describe() + ", sending " + sentBytes / type.byteSize() + " to rank " + members.rank(),
          true);
    }
  }

  private CollectiveMismatchException found(
      int rank, String mine, long theirNumber, String theirs, boolean explained) {
    Cause cause =
        PositionAnalysis.mismatch(
            members.describe(members.rank()),
            new MemberPosition.Entry(number, 0, 0, 0, mine),
            members.describe(rank),
            new MemberPosition.Entry(theirNumber, 0, 0, 0, theirs));
    mismatch = new Mismatch(cause, explained);
    return new CollectiveMismatchException(name.get() + ": " + cause.message());
  }
}
