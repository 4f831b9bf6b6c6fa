package dev.ucc;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reduces many buffers in few calls, by packing the small ones of each type into buckets. */
final class Fusion {
  /** From here a buffer gets its own call, which then costs less than two copies. */
  private static final long LARGE_BYTES = 128 * 1024;

  private static final long BUCKET_BYTES = 1024 * 1024;

  private Fusion() {}

  static void allreduce(Team team, @Nullable List<Buffer> buffers, ReduceOp op) {
    if (buffers == null) {
      throw new IllegalArgumentException("allreduce: the list of buffers is null");
    }
    // Lists that differ between ranks could still fill equal buckets, so compare them first.
    long shape = 1;
    Map<DataType, List<Buffer>> byType = new LinkedHashMap<>();
    for (Buffer buffer : buffers) {
      team.prepare(Collective.allreduce(buffer, op)); // All are checked before any is sent.
      byType.computeIfAbsent(buffer.type(), _ -> new ArrayList<>()).add(buffer);
      shape = (shape * 1_000_003 + buffer.count()) * 1_000_003 + buffer.type().hashCode();
    }
    checkAgreed(team, shape, buffers.size());
    for (List<Buffer> sameType : byType.values()) {
      List<Buffer> bucket = new ArrayList<>();
      long bucketBytes = 0;
      for (Buffer buffer : sameType) {
        long bytes = buffer.segment().byteSize();
        if (bytes >= LARGE_BYTES) {
          team.allreduce(buffer, op);
          continue;
        }
        bucket.add(buffer);
        bucketBytes += bytes;
        if (bucketBytes >= BUCKET_BYTES) {
          reduce(team, bucket, bucketBytes, op);
          bucket.clear();
          bucketBytes = 0;
        }
      }
      if (!bucket.isEmpty()) {
        reduce(team, bucket, bucketBytes, op);
      }
    }
  }

  private static void checkAgreed(Team team, long shape, int length) {
    long[] extremes = {shape, ~shape, length, ~length};
    team.allreduce(Buffer.of(extremes), ReduceOp.MAX);
    if (extremes[0] != ~extremes[1]) {
      throw new CollectiveMismatchException(
          "allreduce: the ranks' lists, of %d to %d buffers, differ in length, counts or types"
              .formatted(~extremes[3], extremes[2]));
    }
  }

  private static void reduce(Team team, List<Buffer> bucket, long bytes, ReduceOp op) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment packed = arena.allocate(bytes);
      long offset = 0;
      for (Buffer buffer : bucket) {
        MemorySegment part = buffer.segment();
        MemorySegment.copy(part, 0, packed, offset, part.byteSize());
        offset += part.byteSize();
      }
      team.allreduce(Buffer.of(packed, bucket.getFirst().type()), op);
      offset = 0;
      for (Buffer buffer : bucket) {
        MemorySegment part = buffer.segment();
        MemorySegment.copy(packed, offset, part, 0, part.byteSize());
        offset += part.byteSize();
      }
    }
  }
}
