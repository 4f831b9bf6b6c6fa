package mpi;

import java.lang.foreign.MemorySegment;
import java.util.List;
import mpi.TypeMap.Part;
import org.jspecify.annotations.Nullable;

/** A packed copy of the parts of a program's buffer that the core cannot use where they lie. */
final class PackedCopy {
  private static final long MOST_BYTES = (Integer.MAX_VALUE - 8L) * Long.BYTES;

  final MemorySegment packed;
  private final MemorySegment spread;
  private final boolean @Nullable [] flags;
  private final List<Part> parts;

  PackedCopy(@Nullable Object buffer, MemorySegment spread, List<Part> parts, long bytes)
      throws MPIException {
    if (bytes > MOST_BYTES) {
      throw new MPIException(
          MPI.ERR_COUNT,
          "the data has gaps and takes %d bytes; at most %d can be packed"
              .formatted(bytes, MOST_BYTES));
    }
    this.packed = allocate(bytes);
    this.spread = spread;
    this.flags = buffer instanceof boolean[] array ? array : null;
    this.parts = parts;
  }

  private static MemorySegment allocate(long bytes) throws MPIException {
    try {
      return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
          .asSlice(0, bytes);
    } catch (OutOfMemoryError e) {
      throw new MPIException(
          MPI.ERR_NO_MEM, "the heap has no room to pack " + bytes + " bytes; raise -Xmx", e);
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
