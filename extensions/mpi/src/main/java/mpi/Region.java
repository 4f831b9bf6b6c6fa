package mpi;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.jit.NotInlined;
import java.lang.foreign.MemorySegment;
import java.util.List;
import mpi.TypeMap.Part;
import org.jspecify.annotations.Nullable;

/**
 * A call's buffer, count and datatype, checked, as the core sees them: a view where the data is one
 * run, and else a packed copy that the caller fills and empties.
 */
class Region {
  private static final TypeMap ONE_BYTE = new TypeMap(1, 1);

  private final Buffer buffer;
  private final @Nullable PackedCopy staging;

  Region(Buffer buffer, @Nullable PackedCopy staging) {
    this.buffer = buffer;
    this.staging = staging;
  }

  /** Returns data that is only moved. {@code written} says that the call stores into it. */
  static Region of(@Nullable Object data, long count, @Nullable Datatype type, boolean written)
      throws MPIException {
    Datatype usable = Datatype.usable(type);
    return view(data, count, usable, usable.content.moved(), written);
  }

  /** Returns data that an operator combines. */
  static Region reduced(
      @Nullable Object data, long count, @Nullable Datatype type, @Nullable Op op, boolean written)
      throws MPIException {
    Datatype usable = Datatype.usable(type);
    DataType operand = Op.live(op).operand(usable);
    if (data instanceof java.nio.Buffer nio && count > 0 && Op.live(op).readsNumbers(usable)) {
      BufferAccess.checkOrder(nio);
    }
    return isPadded(usable, operand)
        ? padded(data, count, usable, operand, written)
        : view(data, count, usable, operand, written);
  }

  /** Returns the core's elements in one item of a reduction. */
  static long reducedUnit(@Nullable Datatype type, @Nullable Op op) throws MPIException {
    Datatype usable = Datatype.usable(type);
    return Math.ceilDiv(usable.map.size, Op.live(op).operand(usable).byteSize());
  }

  private static boolean isPadded(Datatype type, DataType operand) {
    return type.map.size < operand.byteSize() && type.map.size > 0;
  }

  private static Region view(
      @Nullable Object data, long count, Datatype type, DataType element, boolean written)
      throws MPIException {
    // A caller that inlines this needs no object for a plain region.
    Buffer plain = plain(data, count, type, element, written);
    return plain != null ? new Region(plain, null) : spread(data, count, type, element);
  }

  /** Checks the data, and returns a view if it is one run from the buffer's start. */
  @NotInlined
  private static @Nullable Buffer plain(
      @Nullable Object data, long count, Datatype type, DataType element, boolean written)
      throws MPIException {
    BufferAccess.check(data, type, written);
    MemorySegment segment = count == 0 ? BufferAccess.EMPTY : BufferAccess.view(data);
    long bytes = count * type.map.size;
    boolean exact = count >= 0 && (count | type.map.size) <= Integer.MAX_VALUE;
    if (type.plain && exact && bytes <= segment.byteSize()) {
      return Buffer.of(bytes == segment.byteSize() ? segment : segment.asSlice(0, bytes), element);
    }
    return null;
  }

  private static Region spread(@Nullable Object data, long count, Datatype type, DataType element)
      throws MPIException {
    MemorySegment segment = BufferAccess.view(data);
    Part items = BufferAccess.items(data, segment, 0, count, type);
    if (items.size() == 0) {
      return new Region(Buffer.of(segment.asSlice(0, 0), element), null);
    } else if (items.isOneRun() && !(data instanceof boolean[])) {
      return new Region(Buffer.of(segment.asSlice(items.first(), items.size()), element), null);
    }
    PackedCopy staging = new PackedCopy(data, segment, List.of(items), items.size());
    return new Region(Buffer.of(staging.packed, element), staging);
  }

  /** The core's pairs include C's padding, which a buffer may lack after its last pair. */
  private static Region padded(
      @Nullable Object data, long count, Datatype type, DataType pair, boolean written)
      throws MPIException {
    MemorySegment segment = BufferAccess.of(data, type, written);
    Part items = BufferAccess.items(data, segment, 0, count, type);
    long bytes = count * pair.byteSize();
    if (bytes <= segment.byteSize()) {
      return new Region(Buffer.of(segment.asSlice(0, bytes), pair), null);
    }
    PackedCopy staging =
        new PackedCopy(data, segment, List.of(ONE_BYTE.items(0, items.end())), bytes);
    return new Region(Buffer.of(staging.packed, pair), staging);
  }

  final Buffer buffer() {
    return buffer;
  }

  /** Brings the program's data into {@link #buffer}. */
  final void pack() {
    if (staging != null) {
      staging.pack();
    }
  }

  /** Brings all of {@link #buffer} to the program. */
  final void unpack() {
    unpack(Long.MAX_VALUE);
  }

  /** Brings the first bytes of {@link #buffer} to the program. */
  final void unpack(long bytes) {
    if (staging != null) {
      staging.unpack(bytes);
    }
  }
}
