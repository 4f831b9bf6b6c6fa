package dev.ucc.algorithm.schedule;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.algorithm.Algorithms;
import dev.ucc.reduce.Reducers;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.Reducer;
import dev.ucc.spi.TlCall;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;

/** A call on float32 with root 0 and equal blocks, which has lengths but no memory. */
public final class SimulatedCall implements TlCall, CallShape {
  private static final Set<String> DIVIDED =
      Set.of("allgather", "gather", "scatter", "alltoall", "reduce_scatter");

  private final CollectiveKind kind;
  private final int ranks;
  private final long blockBytes;
  private final long bytes;
  private final Reducer reducer = new Reducers().get(DataType.FLOAT32, ReduceOp.SUM);

  /** Takes the bytes of a rank's block, or of the buffer if the collective does not divide it. */
  public SimulatedCall(CollectiveKind kind, int ranks, long blockBytes) {
    this.kind = kind;
    this.ranks = ranks;
    this.blockBytes = blockBytes;
    bytes = isDivided(kind) ? blockBytes * ranks : blockBytes;
  }

  public static boolean isDivided(CollectiveKind kind) {
    return DIVIDED.contains(kind.name().replaceFirst("v$", ""));
  }

  /** Returns the collective's shared algorithms, the one that the library takes first. */
  public List<Algorithm> algorithms() {
    List<Algorithm> all =
        Algorithms.SHARED.stream().filter(each -> each.kind().equals(kind)).toList();
    Algorithm chosen = all.stream().filter(each -> each.suits(this)).findFirst().orElseThrow();
    return all.stream()
        .sorted((a, b) -> Boolean.compare(b.equals(chosen), a.equals(chosen)))
        .toList();
  }

  @Override
  public CollectiveKind kind() {
    return kind;
  }

  @Override
  public DataType type() {
    return DataType.FLOAT32;
  }

  @Override
  public ReduceOp op() {
    return ReduceOp.SUM;
  }

  @Override
  public MemoryType memoryType() {
    return MemoryType.HOST;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public int teamSize() {
    return ranks;
  }

  @Override
  public int hosts() {
    return ranks;
  }

  @Override
  public CallShape shape() {
    return this;
  }

  @Override
  public int root() {
    return 0;
  }

  @Override
  public long sourceOffset(int rank) {
    return bytes == blockBytes ? 0 : rank * blockBytes;
  }

  @Override
  public long sourceBytes(int rank) {
    return blockBytes;
  }

  @Override
  public long destinationOffset(int rank) {
    return sourceOffset(rank);
  }

  @Override
  public long destinationBytes(int rank) {
    return blockBytes;
  }

  @Override
  public boolean inPlace() {
    return false;
  }

  @Override
  public Reducer reducer() {
    return reducer;
  }

  @Override
  public DeviceCall device() {
    return null;
  }

  @Override
  public long sourceAddress() {
    throw notForPlanning();
  }

  @Override
  public long destinationAddress() {
    throw notForPlanning();
  }

  @Override
  public MemorySegment source() {
    throw notForPlanning();
  }

  @Override
  public MemorySegment destination() {
    throw notForPlanning();
  }

  @Override
  public long signature(int word) {
    throw notForPlanning();
  }

  @Override
  public void checkSignature(int rank, long word0, long word1, long word2) {
    throw notForPlanning();
  }

  @Override
  public void checkLength(int rank, long sentBytes, long expectedBytes) {
    throw notForPlanning();
  }

  private static AssertionError notForPlanning() {
    return new AssertionError("a plan needs only lengths and offsets");
  }

  @Override
  public String toString() {
    return kind + " of " + blockBytes + " bytes on " + ranks + " ranks";
  }
}
