package dev.ucc.core.call;

import dev.ucc.Blocks;
import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.CallShape;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One rank's checked arguments of a collective. It is reused, so that a call allocates nothing. */
public final class Arguments implements CallShape {
  private final int rank;
  private final int size;
  private final int hosts;
  private final Region source = new Region("source");
  private final Region destination = new Region("destination");
  private CollectiveKind kind = CollectiveKind.BARRIER;
  private Form form = Form.BARRIER;
  private DataType type = DataType.INT8;
  private @Nullable ReduceOp op;
  private @Nullable Duration timeout;
  private Purpose purpose = Purpose.USER;
  private @Nullable DeviceStream stream;
  private MemoryType memoryType = MemoryType.HOST;
  private int root;
  private boolean inPlace;
  private long bytes;
  private @Nullable Form namedForm;
  private long name;
  private long nameDetail;
  private long word1;
  private long agreedCount;
  private long detail;

  public Arguments(int rank, int size, int hosts) {
    this.rank = rank;
    this.size = size;
    this.hosts = hosts;
  }

  /**
   * Takes up a collective, or throws an {@link IllegalArgumentException}. Only its parts go
   * further, so the JIT need not allocate one that a shorthand has just made. That matters: the
   * stores to fresh memory miss the cache, and the flag that peers wait for queues behind them.
   */
  public void bind(Collective collective, Purpose purpose) {
    take(
        collective.kind(),
        collective.source(),
        collective.destination(),
        collective.op(),
        collective.root(),
        collective.sourceBlocks(),
        collective.destinationBlocks(),
        collective.timeout(),
        collective.stream(),
        purpose);
  }

  private void take(
      CollectiveKind kind,
      @Nullable Buffer from,
      @Nullable Buffer to,
      @Nullable ReduceOp operator,
      int root,
      @Nullable Blocks fromBlocks,
      @Nullable Blocks toBlocks,
      @Nullable Duration timeout,
      @Nullable DeviceStream stream,
      Purpose purpose) {
    Checks.rank(kind, "root", root, size);
    if (!kind.equals(this.kind)) {
      this.kind = kind;
      form = Signature.form(kind);
    }
    this.root = root;
    this.timeout = timeout;
    this.stream = stream;
    DataType type = DataType.INT8;
    MemoryType memoryType = MemoryType.HOST;
    clear();
    if (form.source.isUsed(rank == root)) {
      Buffer buffer = Checks.given(kind, from, nameOf("source"));
      type = buffer.type();
      memoryType = buffer.memoryType();
      source.bind(kind, form.source, buffer, fromBlocks, size);
    }
    if (form.destination.isUsed(rank == root)) {
      Buffer buffer = Checks.given(kind, to, nameOf("destination"));
      if (source.isUsed()) {
        checkAlike(type, memoryType, buffer);
      }
      type = buffer.type();
      memoryType = buffer.memoryType();
      destination.bind(kind, form.destination, buffer, toBlocks, size);
      Checks.writable(kind, destination.memory());
    }
    if (stream != null) {
      memoryType = memoryOf(stream, memoryType);
    }
    inPlace = false;
    if (source.isUsed() && destination.isUsed()) {
      checkCounts();
      inPlace = Overlap.inPlace(kind, form, source, destination, rank, size);
    }
    name(type, form.reduces ? Checks.given(kind, operator, "operator") : null, memoryType, purpose);
    measure();
  }

  private void checkAlike(DataType sourceType, MemoryType sourceMemory, Buffer to) {
    if (!sourceType.equals(to.type())) {
      throw Checks.bad(
          kind,
          "the source is %s but the destination is %s; they must have one type"
              .formatted(sourceType, to.type()));
    } else if (!sourceMemory.equals(to.memoryType())) {
      throw Checks.bad(
          kind,
          "the source is in %s memory but the destination in %s memory; they must be in one"
              .formatted(sourceMemory, to.memoryType()));
    }
  }

  private MemoryType memoryOf(DeviceStream given, MemoryType ofBuffers) {
    if (form.source != Form.Side.NONE && !given.memoryType().equals(ofBuffers)) {
      throw Checks.bad(
          kind,
          "the stream is for %s memory, but the buffers are in %s memory"
              .formatted(given.memoryType(), ofBuffers));
    }
    return given.memoryType();
  }

  public @Nullable DeviceStream stream() {
    return stream;
  }

  private String nameOf(String side) {
    return form == Form.BROADCAST ? "buffer" : side;
  }

  private void checkApplies(ReduceOp given, DataType type) {
    if (!given.supports(type)) {
      throw Checks.bad(
          kind,
          "%s does not apply to %s; it takes %s"
              .formatted(
                  given, type, DataType.builtIn().stream().filter(given::supports).toList()));
    }
  }

  private void checkCounts() {
    long given = source.count();
    long taken = destination.count();
    if (form == Form.ALLTOALL && (given != taken || given != source.count(0) * size)) {
      throw Checks.bad(
          kind,
          "the source has %d elements and the destination %d; both need the same multiple of the team's %d ranks"
              .formatted(given, taken, size));
    } else if (form.source.isEven() && !form.destination.isEven() && given != taken * size) {
      throw notEven("source", given, taken);
    } else if (form.destination.isEven() && !form.source.isEven() && taken != given * size) {
      throw notEven("destination", taken, given);
    } else if (source.count(rank) != destination.count(rank)) {
      String whose = source.isVariable() || destination.isVariable() ? "for this rank, " : "";
      throw Checks.bad(
          kind,
          "%sthe source has %d elements but the destination has %d; they must be equal"
              .formatted(whose, source.count(rank), destination.count(rank)));
    }
  }

  private IllegalArgumentException notEven(String side, long count, long block) {
    return Checks.bad(
        kind,
        "the %s has %d elements; it needs %d, which is %d for each of %d ranks"
            .formatted(side, count, block * size, block, size));
  }

  /** Takes what the call is, apart from its root and size. Most calls repeat the last in that. */
  @SuppressWarnings("ReferenceEquality") // An equal object only costs the look-ups.
  private void name(DataType type, @Nullable ReduceOp op, MemoryType memoryType, Purpose purpose) {
    if (form == namedForm
        && type == this.type
        && op == this.op
        && memoryType == this.memoryType
        && purpose == this.purpose) {
      return;
    } else if (op != null) {
      checkApplies(op, type);
    }
    namedForm = form;
    this.type = type;
    this.op = op;
    this.memoryType = memoryType;
    this.purpose = purpose;
    int opCode = op == null ? 0 : Signature.opCode(op);
    name = Signature.word1(form, purpose, memoryType, Signature.typeCode(type), opCode);
    nameDetail = 0;
    if (Signature.namesUsers(name)) {
      nameDetail = Signature.mix(type.hashCode());
      nameDetail += op == null ? 0 : 2L * op.name().hashCode() + (op.commutes() ? 1 : 0);
    }
  }

  private void measure() {
    word1 = Signature.withRoot(name, root);
    detail = nameDetail;
    Region divided = form.source.isVariable() ? source : destination;
    if (form.privateCounts) {
      agreedCount = 0;
    } else if (divided.isVariable()) {
      agreedCount = 0;
      for (int peer = 0; peer < size; peer++) {
        agreedCount += divided.count(peer);
        detail = Signature.mix(detail) + divided.count(peer);
      }
    } else {
      agreedCount = Math.max(source.count(rank), destination.count(rank));
    }
    int blocks = form.source.isEven() || form.destination.isEven() ? size : 1;
    bytes = agreedCount * blocks * type.byteSize();
  }

  /** Checks that this thread can use the buffers now, and returns whether no other can. */
  public boolean checkAccess(boolean posted) {
    boolean confined = source.isUsed() && Checks.access(kind, source.memory(), posted);
    return (destination.isUsed() && Checks.access(kind, destination.memory(), posted)) || confined;
  }

  /** Lets go of the buffers. */
  public void clear() {
    source.clear();
    destination.clear();
  }

  public Region source() {
    return source;
  }

  public Region destination() {
    return destination;
  }

  public Purpose purpose() {
    return purpose;
  }

  public int root() {
    return root;
  }

  public boolean inPlace() {
    return inPlace;
  }

  public @Nullable Duration timeout() {
    return timeout;
  }

  /** Returns whether completing this call shows that every rank has made it. */
  public boolean meetsAll() {
    return form.meets;
  }

  /** Returns word 1 of the {@link Signature}. */
  public long word1() {
    return word1;
  }

  /** Returns word 2 of the {@link Signature}. */
  public long agreedCount() {
    return agreedCount;
  }

  /** Returns a hash of what the ranks must agree on beyond those two words. */
  public long detail() {
    return detail;
  }

  /** Describes the call with all that {@link #detail} covers. */
  public String describe() {
    String text = Signature.describe(word1, agreedCount, type.name(), String.valueOf(op));
    Region divided = form.source.isVariable() ? source : destination;
    if (form.privateCounts || !divided.isVariable()) {
      return text;
    }
    StringBuilder counts = new StringBuilder(text).append(", counts ");
    for (int peer = 0; peer < Math.min(size, 16); peer++) {
      counts.append(peer == 0 ? "" : " ").append(divided.count(peer));
    }
    return counts.append(size > 16 ? " ..." : "").toString();
  }

  @Override
  public CollectiveKind kind() {
    return kind;
  }

  @Override
  public DataType type() {
    return type;
  }

  @Override
  public @Nullable ReduceOp op() {
    return op;
  }

  @Override
  public MemoryType memoryType() {
    return memoryType;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public int teamSize() {
    return size;
  }

  @Override
  public int hosts() {
    return hosts;
  }
}
