package dev.ucc.mpi.core;

import dev.ucc.mpi.core.TypeMap.Part;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A packed copy of the parts of a program's buffer that the core cannot use where they lie. */
final class PackedCopy {
  private static final long MOST_BYTES = (Integer.MAX_VALUE - 8L) * Long.BYTES;

  final MemorySegment packed;
  private final MemorySegment spread;
  private final boolean @Nullable [] flags;
  private final List<Part> parts;

  PackedCopy(ProgramMemory memory, List<Part> parts, long bytes) {
    if (bytes > MOST_BYTES) {
      throw new MpiError(
          MpiError.ERR_COUNT,
          "the data has gaps and takes %d bytes; at most %d can be packed"
              .formatted(bytes, MOST_BYTES));
    }
    this.packed = allocate(bytes);
    this.spread = memory.segment;
    this.flags = memory.whole instanceof boolean[] array ? array : null;
    this.parts = parts;
  }

  private static MemorySegment allocate(long bytes) {
    try {
      return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
          .asSlice(0, bytes);
    } catch (OutOfMemoryError e) {
      throw new MpiError(
          MpiError.ERR_NO_MEM, "the heap has no room to pack " + bytes + " bytes; raise -Xmx", e);
    }
  }

  void pack() {
    new Packer(spread, flags, packed, true).copy(parts, 0);
  }

  void unpack(long bytes) {
    MemorySegment filled = packed.asSlice(0, Math.min(bytes, packed.byteSize()));
    new Packer(spread, flags, filled, false).copy(parts, 0);
  }
}
