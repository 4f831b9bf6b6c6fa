package dev.ucc;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves byte arrays whose lengths the other ranks do not know: the lengths, then the bytes. */
final class ByteExchange {
  private static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - 8;

  private ByteExchange() {}

  static byte[] broadcast(Team team, byte @Nullable [] bytes, int root) {
    byte[] own = team.rank() == root ? bytes : new byte[0];
    if (own == null) {
      throw new IllegalArgumentException("broadcastBytes: the bytes are null on the root");
    }
    int[] length = {own.length};
    team.broadcast(Buffer.of(length), root);
    byte[] result = team.rank() == root ? own : new byte[length[0]];
    team.broadcast(Buffer.of(result), root);
    return result;
  }

  static List<byte[]> allgather(Team team, byte @Nullable [] bytes) {
    if (bytes == null) {
      throw new IllegalArgumentException("allgatherBytes: the bytes are null");
    }
    long[] lengths = new long[team.size()];
    team.allgather(Buffer.of(new long[] {bytes.length}), Buffer.of(lengths));
    long total = Arrays.stream(lengths).sum();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment all =
          total <= MAX_ARRAY_BYTES
              ? MemorySegment.ofArray(new byte[(int) total])
              : arena.allocate(total);
      team.allgatherv(Buffer.of(bytes), Buffer.of(all, DataType.INT8), lengths);
      List<byte[]> result = new ArrayList<>();
      long offset = 0;
      for (long length : lengths) {
        result.add(all.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE));
        offset += length;
      }
      return List.copyOf(result);
    }
  }
}
