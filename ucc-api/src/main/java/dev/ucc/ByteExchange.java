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
    Buffer own = Buffer.of(given(bytes, "allgatherBytes"));
    long[] lengths = new long[team.size()];
    team.allgather(Buffer.of(new long[] {own.count()}), Buffer.of(lengths));
    try (Arena arena = Arena.ofConfined()) {
      Buffer all = room(lengths, arena);
      team.allgatherv(own, all, lengths);
      return split(all, lengths);
    }
  }

  static List<byte[]> gather(Team team, byte @Nullable [] bytes, int root) {
    Buffer own = Buffer.of(given(bytes, "gatherBytes"));
    long[] lengths = new long[team.rank() == root ? team.size() : 0];
    team.gather(Buffer.of(new long[] {own.count()}), Buffer.of(lengths), root);
    try (Arena arena = Arena.ofConfined()) {
      Buffer all = room(lengths, arena);
      team.gatherv(own, all, lengths, root);
      return split(all, lengths);
    }
  }

  static byte[] scatter(Team team, @Nullable List<byte[]> parts, int root) {
    List<byte[]> given = team.rank() == root ? checked(team, parts, "scatterBytes") : List.of();
    long[] lengths = lengths(given);
    long[] length = {0};
    team.scatter(Buffer.of(lengths), Buffer.of(length), root);
    byte[] own = new byte[(int) length[0]];
    try (Arena arena = Arena.ofConfined()) {
      team.scatterv(join(given, lengths, arena), Buffer.of(own), lengths, root);
    }
    return own;
  }

  static List<byte[]> alltoall(Team team, @Nullable List<byte[]> parts) {
    List<byte[]> given = checked(team, parts, "alltoallBytes");
    long[] sent = lengths(given);
    long[] received = new long[sent.length];
    team.alltoall(Buffer.of(sent), Buffer.of(received));
    try (Arena arena = Arena.ofConfined()) {
      Buffer all = room(received, arena);
      team.alltoallv(join(given, sent, arena), sent, all, received);
      return split(all, received);
    }
  }

  static byte[] given(byte @Nullable [] bytes, String operation) {
    if (bytes == null) {
      throw new IllegalArgumentException(operation + ": the bytes are null");
    }
    return bytes;
  }

  private static List<byte[]> checked(Team team, @Nullable List<byte[]> parts, String operation) {
    if (parts == null || parts.size() != team.size()) {
      throw new IllegalArgumentException(
          "%s: the list %s; it needs an array for each of the %d ranks"
              .formatted(
                  operation, parts == null ? "is null" : "has " + parts.size(), team.size()));
    }
    parts.forEach(part -> given(part, operation));
    return parts;
  }

  private static long[] lengths(List<byte[]> parts) {
    return parts.stream().mapToLong(part -> part.length).toArray();
  }

  private static Buffer room(long[] lengths, Arena arena) {
    long total = Arrays.stream(lengths).sum();
    return total <= MAX_ARRAY_BYTES
        ? Buffer.of(new byte[(int) total])
        : Buffer.of(arena.allocate(total), DataType.INT8);
  }

  private static Buffer join(List<byte[]> parts, long[] lengths, Arena arena) {
    Buffer all = room(lengths, arena);
    long offset = 0;
    for (byte[] part : parts) {
      MemorySegment.copy(part, 0, all.segment(), ValueLayout.JAVA_BYTE, offset, part.length);
      offset += part.length;
    }
    return all;
  }

  private static List<byte[]> split(Buffer all, long[] lengths) {
    List<byte[]> parts = new ArrayList<>();
    long offset = 0;
    for (long length : lengths) {
      parts.add(all.segment().asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE));
      offset += length;
    }
    return List.copyOf(parts);
  }
}
