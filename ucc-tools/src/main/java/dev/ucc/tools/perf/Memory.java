package dev.ucc.tools.perf;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.Team;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Locale;

/** Where the measured buffers are. */
public enum Memory {
  /** A shared arena's segment. */
  NATIVE,
  /** A Java array of the type's own kind. */
  HEAP,
  /** What {@link Team#allocate} returns. */
  TEAM,
  /** A CUDA device's memory. */
  CUDA;

  private static final long ARRAY_LIMIT_BYTES = Integer.MAX_VALUE - 16;
  private static final long ALIGNMENT_BYTES = 4096;

  /** Refuses a size that this memory cannot have. */
  void check(long bytes) {
    if (this == HEAP && bytes > ARRAY_LIMIT_BYTES) {
      throw new IllegalArgumentException("--memory heap takes sizes below 2g; use native");
    }
  }

  /**
   * Returns a buffer that lasts as long as the team and the arena: for a device, the host's copy.
   * Every member calls this.
   */
  Buffer allocate(Team team, Arena arena, DataType type, long count) {
    return switch (this) {
      case NATIVE, CUDA ->
          Buffer.of(arena.allocate(count * type.byteSize(), ALIGNMENT_BYTES), type);
      case HEAP -> Buffer.of(array(type, Math.toIntExact(count)), type);
      case TEAM -> team.allocate(type, count);
    };
  }

  private static MemorySegment array(DataType type, int count) {
    if (type.name().startsWith("float32")) {
      return MemorySegment.ofArray(new float[count * (type.byteSize() / Float.BYTES)]);
    } else if (type.name().startsWith("float64")) {
      return MemorySegment.ofArray(new double[count * (type.byteSize() / Double.BYTES)]);
    }
    return switch (type.byteSize()) {
      case Byte.BYTES -> MemorySegment.ofArray(new byte[count]);
      case Short.BYTES -> MemorySegment.ofArray(new short[count]);
      case Integer.BYTES -> MemorySegment.ofArray(new int[count]);
      default -> MemorySegment.ofArray(new long[count * (type.byteSize() / Long.BYTES)]);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
