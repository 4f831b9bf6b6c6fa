package dev.ucc.bench.kernels;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ucc.DataType;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;

/** Makes the kinds of memory that a job hands to kernels. */
final class Operands {
  static final List<String> KINDS = List.of("native", "heap", "mapped");

  private static final int PAGE_BYTES = 4096;

  private Operands() {}

  /** Returns elements that are ordinary numbers in every type: no NaN, zero or subnormal. */
  static MemorySegment filled(String kind, DataType type, int bytes, Arena arena)
      throws IOException {
    MemorySegment segment =
        switch (kind) {
          case "native" -> arena.allocate(bytes, PAGE_BYTES);
          case "heap" -> array(type, bytes);
          case "mapped" -> mapped(bytes, arena);
          default -> throw new IllegalArgumentException(kind + " is not one of " + KINDS);
        };
    for (int i = 0; i < bytes; i++) {
      segment.set(ValueLayout.JAVA_BYTE, i, (byte) (0x3c + i % 7));
    }
    return segment;
  }

  private static MemorySegment mapped(int bytes, Arena arena) throws IOException {
    try (FileChannel file =
        FileChannel.open(Files.createTempFile("ucc-kernels", ""), READ, WRITE, DELETE_ON_CLOSE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
    }
  }

  private static MemorySegment array(DataType type, int bytes) {
    if (type.name().startsWith("float32")) {
      return MemorySegment.ofArray(new float[bytes / Float.BYTES]);
    } else if (type.name().startsWith("float64")) {
      return MemorySegment.ofArray(new double[bytes / Double.BYTES]);
    }
    return switch (type.byteSize()) {
      case Byte.BYTES -> MemorySegment.ofArray(new byte[bytes]);
      case Short.BYTES -> MemorySegment.ofArray(new short[bytes / Short.BYTES]);
      case Integer.BYTES -> MemorySegment.ofArray(new int[bytes / Integer.BYTES]);
      default -> MemorySegment.ofArray(new long[bytes / Long.BYTES]);
    };
  }
}
