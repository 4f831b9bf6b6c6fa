package mpi;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import mpi.TypeMap.Part;
import org.jspecify.annotations.Nullable;

/** A buffer with one block for each rank, each with its own count and displacement. */
final class Partition extends Region {
  private final long[] counts;
  private final long[] displacements;

  private Partition(
      Buffer buffer, @Nullable PackedCopy staging, long[] counts, long[] displacements) {
    super(buffer, staging);
    this.counts = counts;
    this.displacements = displacements;
  }

  /** Returns blocks of one type, whose displacements are in items. */
  static Partition of(
      @Nullable Object data,
      int @Nullable [] counts,
      int @Nullable [] displacements,
      @Nullable Datatype type,
      int ranks,
      boolean written)
      throws MPIException {
    Datatype usable = Datatype.usable(type);
    int[] lengths = Sizes.entries(counts, ranks, "counts");
    int[] starts = Sizes.entries(displacements, ranks, "displacements");
    MemorySegment segment = BufferAccess.of(data, usable, written);
    List<Part> blocks = new ArrayList<>(ranks);
    try {
      for (int rank = 0; rank < ranks; rank++) {
        long start = Math.multiplyExact(usable.map.extent, starts[rank]);
        blocks.add(BufferAccess.items(data, segment, start, lengths[rank], usable));
      }
      return arrange(data, segment, blocks, usable.content.moved());
    } catch (ArithmeticException e) {
      throw beyond(e);
    }
  }

  /** Returns blocks that each have a type and a displacement in bytes. They travel as bytes. */
  static Partition mixed(
      @Nullable Object data,
      int @Nullable [] counts,
      int @Nullable [] displacements,
      Datatype @Nullable [] types,
      int ranks,
      boolean written)
      throws MPIException {
    int[] lengths = Sizes.entries(counts, ranks, "counts");
    int[] starts = Sizes.entries(displacements, ranks, "displacements");
    Datatype[] kinds = Sizes.entries(types, ranks);
    MemorySegment segment = BufferAccess.of(null, MPI.BYTE, written);
    List<Part> blocks = new ArrayList<>(ranks);
    for (int rank = 0; rank < ranks; rank++) {
      Datatype type = Datatype.usable(kinds[rank]);
      if (lengths[rank] > 0) {
        segment = BufferAccess.of(data, type, written);
      }
      blocks.add(BufferAccess.items(data, segment, starts[rank], lengths[rank], type));
    }
    try {
      return arrange(data, segment, blocks, DataType.INT8);
    } catch (ArithmeticException e) {
      throw beyond(e);
    }
  }

  private static MPIException beyond(ArithmeticException cause) {
    return new MPIException(MPI.ERR_COUNT, "the blocks reach beyond any buffer", cause);
  }

  private static Partition arrange(
      @Nullable Object data, MemorySegment segment, List<Part> blocks, DataType element)
      throws MPIException {
    int elementBytes = element.byteSize();
    long[] counts = new long[blocks.size()];
    boolean viewable = !(data instanceof boolean[]);
    long first = segment.byteSize();
    long end = 0;
    long bytes = 0;
    for (int rank = 0; rank < counts.length; rank++) {
      Part block = blocks.get(rank);
      counts[rank] = block.size() / elementBytes;
      if (counts[rank] > 0) {
        viewable &= block.isOneRun() && block.first() % elementBytes == 0;
        first = Math.min(first, block.first());
        end = Math.max(end, block.end());
        bytes = Math.addExact(bytes, block.size());
      }
    }
    long[] starts = new long[counts.length];
    if (viewable) {
      for (int rank = 0; rank < counts.length; rank++) {
        starts[rank] = counts[rank] == 0 ? 0 : (blocks.get(rank).first() - first) / elementBytes;
      }
      MemorySegment used = segment.asSlice(first, Math.max(0, end - first));
      return new Partition(Buffer.of(used, element), null, counts, starts);
    }
    for (int rank = 1; rank < counts.length; rank++) {
      starts[rank] = starts[rank - 1] + counts[rank - 1];
    }
    PackedCopy staging = new PackedCopy(data, segment, blocks, bytes);
    return new Partition(Buffer.of(staging.packed, element), staging, counts, starts);
  }

  /** Returns the blocks' lengths, in elements of {@link #buffer}. */
  long[] counts() {
    return counts;
  }

  /** Returns where the blocks start, in elements of {@link #buffer}. */
  long[] displacements() {
    return displacements;
  }

  Buffer block(int rank) {
    return buffer().slice(displacements[rank], counts[rank]);
  }
}
