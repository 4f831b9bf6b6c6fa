package dev.ucc.mpi.core;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.jit.NotInlined;
import dev.ucc.mpi.core.TypeMap.Part;
import java.lang.foreign.MemorySegment;
import java.util.List;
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
  static Region of(@Nullable Object data, long count, @Nullable MpiType type, boolean written) {
    MpiType usable = MpiType.usable(type);
    return view(data, count, usable, usable.content.moved(), written, usable.strict);
  }

  /** Returns data that an operator combines. */
  static Region reduced(
      @Nullable Object data,
      long count,
      @Nullable MpiType type,
      @Nullable Operator op,
      boolean written) {
    MpiType usable = MpiType.usable(type);
    DataType operand = Operator.live(op).operand(usable);
    boolean readsNumbers = Operator.live(op).readsNumbers(usable);
    boolean strict = usable.strict || readsNumbers;
    if (data instanceof java.nio.Buffer nio && count > 0 && readsNumbers) {
      BufferAccess.checkOrder(nio);
    }
    return isPadded(usable, operand)
        ? padded(data, count, usable, operand, written)
        : view(data, count, usable, operand, written, strict);
  }

  /** Returns the core's elements in one item of a reduction. */
  static long reducedUnit(@Nullable MpiType type, @Nullable Operator op) {
    MpiType usable = MpiType.usable(type);
    return Math.ceilDiv(usable.map.size, Operator.live(op).operand(usable).byteSize());
  }

  private static boolean isPadded(MpiType type, DataType operand) {
    return type.map.size < operand.byteSize() && type.map.size > 0;
  }

  private static Region view(
      @Nullable Object data,
      long count,
      MpiType type,
      DataType element,
      boolean written,
      boolean strict) {
    // A caller that inlines this needs no object for a plain region.
    Buffer plain = plain(data, count, type, element, written, strict);
    return plain != null ? new Region(plain, null) : spread(data, count, type, element);
  }

  /** Checks the data, and returns a view if it is one run from the buffer's start. */
  @NotInlined
  private static @Nullable Buffer plain(
      @Nullable Object data,
      long count,
      MpiType type,
      DataType element,
      boolean written,
      boolean strict) {
    BufferAccess.check(data, type, written, strict);

    MemorySegment segment = count == 0 ? BufferAccess.EMPTY : BufferAccess.view(data);
    long bytes = count * type.map.size;
    boolean exact = count >= 0 && (count | type.map.size) <= Integer.MAX_VALUE;
    if (type.plain && exact && bytes <= segment.byteSize()) {
      return Buffer.of(bytes == segment.byteSize() ? segment : segment.asSlice(0, bytes), element);
    }
    return null;
  }

  private static Region spread(@Nullable Object data, long count, MpiType type, DataType element) {
    ProgramMemory memory = new ProgramMemory(data);
    MemorySegment segment = memory.segment;
    Part items = memory.items(0, count, type);
    if (items.size() == 0) {
      return new Region(Buffer.of(segment.asSlice(0, 0), element), null);
    } else if (items.isOneRun() && memory.isViewable()) {
      return new Region(Buffer.of(segment.asSlice(items.first(), items.size()), element), null);
    }
    PackedCopy staging = new PackedCopy(memory, List.of(items), items.size());
    return new Region(Buffer.of(staging.packed, element), staging);
  }

  /** The core's pairs include C's padding, which a buffer may lack after its last pair. */
  private static Region padded(
      @Nullable Object data, long count, MpiType type, DataType pair, boolean written) {
    BufferAccess.check(data, type, written, true);
    MemorySegment segment = BufferAccess.view(data);
    ProgramMemory memory = new ProgramMemory(data);
    Part items = memory.items(0, count, type);
    long bytes = count * pair.byteSize();
    if (bytes <= segment.byteSize()) {
      return new Region(Buffer.of(segment.asSlice(0, bytes), pair), null);
    }
    PackedCopy staging =
        new PackedCopy(
            memory, List.of(ONE_BYTE.items(items.start(), items.end() - items.start())), bytes);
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
