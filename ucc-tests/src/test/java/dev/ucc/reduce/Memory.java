package dev.ucc.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.DataType;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** Segments of every kind, and guarded ranges in them. */
final class Memory {
  static final int BYTES = 1 << 16;

  private Memory() {}

  /** Returns a new segment of each kind; the first two belong to the arena. */
  static List<MemorySegment> kinds(Arena arena, Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, CREATE_NEW, READ, WRITE)) {
      return List.of(
          arena.allocate(BYTES),
          channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, arena),
          Arena.ofAuto().allocate(BYTES),
          MemorySegment.ofArray(new byte[BYTES]),
          MemorySegment.ofArray(new short[BYTES / 2]),
          MemorySegment.ofArray(new char[BYTES / 2]),
          MemorySegment.ofArray(new int[BYTES / 4]),
          MemorySegment.ofArray(new long[BYTES / 8]),
          MemorySegment.ofArray(new float[BYTES / 4]),
          MemorySegment.ofArray(new double[BYTES / 8]));
    }
  }

  /** Returns the place among {@link #kinds} of the array in which a user would hold the type. */
  static int arrayKind(DataType type) {
    return switch (type.name().replaceAll("^u|_.*", "")) {
      case "int8" -> 3;
      case "int16", "float16", "bfloat16" -> 4;
      case "int32" -> 6;
      case "int64" -> 7;
      case "float32" -> 8;
      default -> 9;
    };
  }

  /** Bytes of a segment, with guard bytes before and after. */
  record Range(MemorySegment segment, long offset, int bytes) {
    private static final int GUARD_BYTES = 80;
    private static final byte GUARD = 0x5a;

    static Range of(MemorySegment segment, int skewBytes, byte[] content) {
      Range range = new Range(segment, GUARD_BYTES + skewBytes, content.length);
      segment.asSlice(skewBytes, content.length + 2 * GUARD_BYTES).fill(GUARD);
      MemorySegment.copy(content, 0, segment, JAVA_BYTE, range.offset, content.length);
      return range;
    }

    /** Returns the content, having checked the guards. */
    byte[] read() {
      for (byte guard : segment.asSlice(offset - GUARD_BYTES, GUARD_BYTES).toArray(JAVA_BYTE)) {
        assertEquals(GUARD, guard, "a byte before the range");
      }
      for (byte guard : segment.asSlice(offset + bytes, GUARD_BYTES).toArray(JAVA_BYTE)) {
        assertEquals(GUARD, guard, "a byte after the range");
      }
      return segment.asSlice(offset, bytes).toArray(JAVA_BYTE);
    }
  }
}
