package dev.ucc.kit;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.Team;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The kinds of host memory that users pass. */
enum HostMemory implements MemoryKind {
  ARRAY,
  UNALIGNED_ARRAY,
  NATIVE,
  UNALIGNED_NATIVE,
  CONFINED,
  DIRECT_NIO,
  HEAP_NIO,
  ALLOCATED;

  @Override
  public boolean isConfined() {
    return this == CONFINED;
  }

  @Override
  public Area open(Team team, long maxBytes) {
    return switch (this) {
      case ARRAY -> HostMemory::array;
      case UNALIGNED_ARRAY ->
          (type, count) ->
              view(MemorySegment.ofArray(new long[bytes(type, count) / 8 + 2]), 3, type, count);
      case HEAP_NIO -> (type, count) -> nio(ByteBuffer.allocate(bytes(type, count) + 8), type);
      case NATIVE -> new Native(Arena.ofAuto(), 0);
      case UNALIGNED_NATIVE -> new Native(Arena.ofAuto(), 1);
      case CONFINED -> new Confined();
      case DIRECT_NIO -> {
        Native memory = new Native(Arena.ofAuto(), 0);
        yield (type, count) ->
            nio(memory.take(DataType.INT8, bytes(type, count) + 8L).segment().asByteBuffer(), type);
      }
      case ALLOCATED -> {
        MemorySegment memory = team.allocate(DataType.INT8, maxBytes).segment();
        yield (type, count) -> view(memory, 0, type, count);
      }
    };
  }

  /** Returns the array that a user would hold the type in. */
  private static Buffer array(DataType type, long count) {
    int bytes = bytes(type, count);
    Buffer array =
        switch (type.name()) {
          case "int16", "float16", "bfloat16" -> Buffer.of(new short[bytes / 2]);
          case "uint16" -> Buffer.of(new char[bytes / 2]);
          case "int32", "uint32", "int32_index" -> Buffer.of(new int[bytes / 4]);
          case "int64", "uint64", "int64_index" -> Buffer.of(new long[bytes / 8]);
          case "float32", "float32_complex" -> Buffer.of(new float[bytes / 4]);
          case "float64", "float64_complex" -> Buffer.of(new double[bytes / 8]);
          default -> Buffer.of(new byte[bytes]);
        };
    return array.as(type);
  }

  private static Buffer nio(ByteBuffer buffer, DataType type) {
    return Buffer.of(buffer.order(ByteOrder.nativeOrder()).position(8), type);
  }

  private static int bytes(DataType type, long count) {
    return Math.toIntExact(count * type.byteSize());
  }

  private static Buffer view(MemorySegment memory, long offset, DataType type, long count) {
    return Buffer.of(memory.asSlice(offset, bytes(type, count)), type);
  }

  /** Native memory that grows when it must. */
  private static class Native implements Area {
    final Arena arena;
    private final int offset;
    private MemorySegment memory = MemorySegment.NULL;

    Native(Arena arena, int offset) {
      this.arena = arena;
      this.offset = offset;
    }

    @Override
    public Buffer take(DataType type, long count) {
      long needed = offset + (long) bytes(type, count);
      if (needed > memory.byteSize()) {
        memory = arena.allocate(needed + needed / 4, 64);
      }
      return view(memory, offset, type, count);
    }
  }

  @SuppressWarnings("MustBeClosedChecker") // The arena lives until close().
  private static final class Confined extends Native {
    Confined() {
      super(Arena.ofConfined(), 0);
    }

    @Override
    public void close() {
      arena.close();
    }
  }
}
