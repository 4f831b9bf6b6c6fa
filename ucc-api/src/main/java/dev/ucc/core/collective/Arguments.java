package dev.ucc.core.collective;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.core.job.Checks;
import dev.ucc.digest.Digests;
import dev.ucc.jit.NotInlined;
import dev.ucc.spi.CallShape;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One rank's checked arguments of a collective. It is reused, so that a call allocates nothing. */
sealed class Arguments implements CallShape permits SignedCall {
  final BufferSide source = new BufferSide("source");
  final BufferSide destination = new BufferSide("destination");
  CollectiveForm form = CollectiveForm.BARRIER;
  DataType type = DataType.INT8;
  @Nullable ReduceOp op;
  MemoryType memoryType = MemoryType.HOST;
  @Nullable DeviceStream stream;
  @Nullable Parts parts;
  int root;
  boolean inPlace;

  /** The call's own timeout, or 0 if it has the team's. */
  long timeoutNanos;

  /** Words 1 and 2 of the {@link Signature}. */
  long word1;

  long agreedCount;

  /** A hash of what the ranks must agree on beyond those two words. */
  long detail;

  private final int rank;
  private final int size;
  private final int hosts;
  private long bytes;

  Arguments(int rank, int size, int hosts) {
    this.rank = rank;
    this.size = size;
    this.hosts = hosts;
  }

  /** Takes up a collective after {@link #clear}, or throws an {@link IllegalArgumentException}. */
  @SuppressWarnings("ReferenceEquality") // One buffer on both sides is the way to say "in place".
  @NotInlined
  final void bind(Collective call, Purpose purpose) {
    CollectiveKind kind = call.kind();
    CollectiveForm bound = CollectiveForm.of(kind);
    form = bound;
    root = call.root();
    Checks.rank(kind, "root", root, size);
    Buffer from = null;
    Buffer to = null;
    if (rank == root ? bound.rootGives : bound.othersGive) {
      from = Checks.given(kind, call.source(), bound.sourceName);
      source.bind(kind, bound.source, from, call.sourceBlocks(), size);
    }
    if (rank == root ? bound.rootTakes : bound.othersTake) {
      to = Checks.given(kind, call.destination(), bound.destinationName);
      if (from != null && from != to) {
        checkAlike(from, to);
      }
      destination.bind(kind, bound.destination, to, call.destinationBlocks(), size);
      Checks.writable(kind, destination.memory);
    }
    Buffer any = to != null ? to : from;
    type = any == null ? DataType.INT8 : any.type();
    memoryType = any == null ? MemoryType.HOST : any.memoryType();
    timeoutNanos = 0;
    stream = call.stream();
    parts = null;
    if (stream != null || call.timeout() != null || call.parts() != null) {
      bindOptions(call);
    }
    if (from == null || to == null) {
      inPlace = false;
    } else if (from == to && bound.undivided) {
      inPlace = source.count > 0;
    } else {
      checkCounts();
      inPlace = Overlap.inPlace(kind, bound, source, destination, rank, size);
    }
    op = bound.reduces ? Checks.given(kind, call.op(), "operator") : null;
    if (op != null && !op.supports(type)) {
      throw doesNotApply(op);
    }
    word1 = Signature.word1(kind, purpose, memoryType, type, op, root);
    detail = Signature.namesUsers(word1) ? usersNames() : 0;
    if (parts != null) {
      detail = parts.digest(detail);
    }
    if (bound.variable) {
      sumCounts();
    } else {
      agreedCount = Math.max(source.blockCount, destination.blockCount);
    }
    bytes = agreedCount * (bound.even ? size : 1) * type.byteSize();
  }

  private void checkAlike(Buffer from, Buffer to) {
    if (!from.type().equals(to.type())) {
      throw bad(
          "the source is %s but the destination is %s; they must have one type",
          from.type(), to.type());
    } else if (!from.memoryType().equals(to.memoryType())) {
      throw bad(
          "the source is in %s memory but the destination in %s memory; they must be in one",
          from.memoryType(), to.memoryType());
    }
  }

  private void bindOptions(Collective call) {
    Duration timeout = call.timeout();
    timeoutNanos = timeout == null ? 0 : TimeUnit.NANOSECONDS.convert(timeout);
    List<Buffer> packed = call.parts();
    if (packed != null) {
      boolean isRoot = rank == root;
      parts = new Parts(kind(), packed, form.reduces || isRoot, form.reduces || !isRoot);
    }
    if (stream != null) {
      if (form.source != CollectiveForm.Side.NONE && !stream.memoryType().equals(memoryType)) {
        throw bad(
            "the stream is for %s memory, but the buffers are in %s memory",
            stream.memoryType(), memoryType);
      }
      memoryType = stream.memoryType();
    }
  }

  private IllegalArgumentException doesNotApply(ReduceOp given) {
    return bad(
        "%s does not apply to %s; it takes %s",
        given, type, DataType.builtIn().stream().filter(given::supports).toList());
  }

  private void checkCounts() {
    long given = source.count;
    long taken = destination.count;
    if (form == CollectiveForm.ALLTOALL && (given != taken || given != source.blockCount * size)) {
      throw bad(
          "the source has %d elements and the destination %d; both need the same multiple of the team's %d ranks",
          given, taken, size);
    } else if (form.source.even && !form.destination.even && given != taken * size) {
      throw notEven("source", given, taken);
    } else if (form.destination.even && !form.source.even && taken != given * size) {
      throw notEven("destination", taken, given);
    } else if (source.count(rank) != destination.count(rank)) {
      throw bad(
          "%sthe source has %d elements but the destination has %d; they must be equal",
          source.isVariable() || destination.isVariable() ? "for this rank, " : "",
          source.count(rank),
          destination.count(rank));
    }
  }

  private IllegalArgumentException notEven(String side, long count, long block) {
    return bad(
        "the %s has %d elements; it needs %d, which is %d for each of %d ranks",
        side, count, block * size, block, size);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  private IllegalArgumentException bad(String format, Object... values) {
    return Checks.bad(kind(), format.formatted(values));
  }

  private long usersNames() {
    long digest = Digests.mix(type.byteSize(), type.name());
    return op == null ? digest : Digests.mix(op.commutes() ? digest : ~digest, op.name());
  }

  private void sumCounts() {
    BufferSide divided = form.source.variable ? source : destination;
    agreedCount = 0;
    for (int peer = 0; peer < size && !form.privateCounts; peer++) {
      agreedCount += divided.count(peer);
      detail = Digests.mix(detail) + divided.count(peer);
    }
  }

  /** Checks that this thread can use the buffers now, and returns whether no other can. */
  final boolean checkAccess(boolean posted) {
    boolean confined = source.isNative && Checks.access(kind(), source.memory, posted);
    confined |= parts != null && parts.checkAccess(kind(), posted);
    return (destination.isNative && Checks.access(kind(), destination.memory, posted)) || confined;
  }

  /** Returns what the call may write. A reduction in place may use all of its source for that. */
  final BufferSide written() {
    return inPlace && form.reduces ? source : destination;
  }

  /** Lets go of the buffers. */
  final void clear() {
    source.clear();
    destination.clear();
    parts = null;
  }

  /** Describes the call with all that {@link #detail} covers. */
  final String describe() {
    String text = Signature.describe(word1, agreedCount, type.name(), String.valueOf(op));
    BufferSide divided = form.source.variable ? source : destination;
    if (parts != null) {
      return text + ", in " + parts;
    } else if (form.privateCounts || !divided.isVariable()) {
      return text;
    }
    StringBuilder counts = new StringBuilder(text).append(", counts ");
    for (int peer = 0; peer < Math.min(size, 16); peer++) {
      counts.append(peer == 0 ? "" : " ").append(divided.count(peer));
    }
    return counts.append(size > 16 ? " ..." : "").toString();
  }

  @Override
  public final CollectiveKind kind() {
    return form.kind;
  }

  @Override
  public final DataType type() {
    return type;
  }

  @Override
  public final @Nullable ReduceOp op() {
    return op;
  }

  @Override
  public final MemoryType memoryType() {
    return memoryType;
  }

  @Override
  public final long bytes() {
    return bytes;
  }

  @Override
  public final int teamSize() {
    return size;
  }

  @Override
  public final int hosts() {
    return hosts;
  }
}
