package dev.ucc.mpi.core;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.Team;
import dev.ucc.mpi.core.TypeMap.Part;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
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
      @Nullable MpiType type,
      int ranks,
      boolean written) {
    MpiType usable = MpiType.usable(type);
    BufferAccess.check(data, usable, written, usable.strict);
    ProgramMemory memory = new ProgramMemory(data);
    return arrange(
        memory, blocks(memory, counts, displacements, usable, ranks), usable.content.moved());
  }

  private static List<Part> blocks(
      ProgramMemory memory,
      int @Nullable [] counts,
      int @Nullable [] displacements,
      MpiType type,
      int number) {
    int[] lengths = Sizes.entries(counts, number, "counts");
    int[] starts = Sizes.entries(displacements, number, "displacements");
    List<Part> blocks = new ArrayList<>(number);
    try {
      for (int i = 0; i < number; i++) {
        blocks.add(memory.items(Math.multiplyExact(type.map.extent, starts[i]), lengths[i], type));
      }
    } catch (ArithmeticException e) {
      throw new MpiError(MpiError.ERR_COUNT, "the blocks reach beyond any buffer", e);
    }
    return blocks;
  }

  /**
   * Returns a block for each of a rank's edges, with those of one peer joined in the edges' order.
   */
  static Partition ofEdges(
      @Nullable Object data,
      int[] counts,
      int[] displacements,
      @Nullable MpiType type,
      List<Neighbours.Edge> edges,
      int ranks,
      boolean written) {
    MpiType usable = MpiType.usable(type);
    BufferAccess.check(data, usable, written, usable.strict);
    ProgramMemory memory = new ProgramMemory(data);
    List<Part> blocks = blocks(memory, counts, displacements, usable, edges.size());
    List<List<Part>> byPeer = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      byPeer.add(new ArrayList<>());
    }
    for (Neighbours.Edge edge : edges) {
      if (edge.peer() != Team.NO_RANK) {
        byPeer.get(edge.peer()).add(blocks.get(edge.block()));
      }
    }
    List<Part> joined = byPeer.stream().map(parts -> new TypeMap(parts).items(0, 1)).toList();
    return arrange(memory, joined, usable.content.moved());
  }

  /** Returns blocks that each have a type and a displacement in bytes. They travel as bytes. */
  static Partition mixed(
      @Nullable Object data,
      int @Nullable [] counts,
      int @Nullable [] displacements,
      MpiType @Nullable [] types,
      int ranks,
      boolean written) {
    int[] lengths = Sizes.entries(counts, ranks, "counts");
    int[] starts = Sizes.entries(displacements, ranks, "displacements");
    MpiType[] kinds = Sizes.entries(types, ranks);
    ProgramMemory memory = new ProgramMemory(data);
    List<Part> blocks = new ArrayList<>(ranks);
    for (int rank = 0; rank < ranks; rank++) {
      MpiType type = MpiType.usable(kinds[rank]);
      if (lengths[rank] > 0) {
        BufferAccess.check(data, type, written, type.strict);
      }
      blocks.add(memory.items(starts[rank], lengths[rank], type));
    }
    return arrange(memory, blocks, DataType.INT8);
  }

  private static Partition arrange(ProgramMemory memory, List<Part> blocks, DataType element) {
    MemorySegment segment = memory.segment;
    int elementBytes = element.byteSize();
    long[] counts = new long[blocks.size()];
    boolean viewable = memory.isViewable();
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
        bytes += block.size();
        if (bytes < 0) {
          throw new MpiError(MpiError.ERR_COUNT, "the blocks reach beyond any buffer");
        }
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
    PackedCopy staging = new PackedCopy(memory, blocks, bytes);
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
