package dev.ucc;

import static dev.ucc.Nulls.given;

import dev.ucc.digest.Digests;
import dev.ucc.jit.SegmentCopy;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reduces many buffers in few calls, by packing the small ones of each type into buckets. */
final class Fusion {
  /** From here a buffer gets its own call, which then costs less than two copies. */
  private static final long LARGE_BYTES = 128 * 1024;

  private static final long BUCKET_BYTES = 1024 * 1024;

  private Fusion() {}

  static void allreduce(Team team, List<Buffer> buffers, ReduceOp op) {
    given(buffers, "allreduce: the list of buffers");
    given(op, "allreduce: the operator");
    // Lists that differ between ranks could still fill equal buckets, so compare them first.
    long shape = 1;
    Map<DataType, List<Buffer>> byType = new LinkedHashMap<>();
    for (Buffer buffer : buffers) {
      given(buffer, "allreduce: a buffer in the list");
      // All are checked before any is sent. The team's full check costs more than a small copy.
      if (!byType.containsKey(buffer.type())
          || !buffer.memoryType().equals(MemoryType.HOST)
          || !isWritable(buffer.segment())) {
        team.prepare(Collective.allreduce(buffer, op));
      }
      byType.computeIfAbsent(buffer.type(), _ -> new ArrayList<>()).add(buffer);
      shape = Digests.mix(Digests.mix(shape + buffer.count()) + buffer.type().hashCode());
      shape = Digests.mix(shape, buffer.memoryType().name());
    }
    checkApart(buffers);
    checkAgreed(team, shape, buffers.size());
    for (List<Buffer> sameType : byType.values()) {
      List<Buffer> bucket = new ArrayList<>();
      long bucketBytes = 0;
      for (Buffer buffer : sameType) {
        long bytes = buffer.byteSize();
        if (bytes >= LARGE_BYTES || !buffer.memoryType().equals(MemoryType.HOST)) {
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

  private static boolean isWritable(MemorySegment memory) {
    return !memory.isReadOnly()
        && memory.scope().isAlive()
        && memory.isAccessibleBy(Thread.currentThread());
  }

  /** Memory that is listed twice would be reduced once or twice, depending on its size. */
  private static void checkApart(List<Buffer> buffers) {
    record Entry(int index, long start, long end) {}
    IdentityHashMap<Object, List<Entry>> byBase = new IdentityHashMap<>();
    int index = 0;
    for (Buffer buffer : buffers) {
      if (buffer.byteSize() > 0) {
        MemoryType memory = buffer.memoryType();
        Object base =
            memory.equals(MemoryType.HOST) ? buffer.segment().heapBase().orElse(memory) : memory;
        byBase
            .computeIfAbsent(base, _ -> new ArrayList<>())
            .add(new Entry(index, buffer.address(), buffer.address() + buffer.byteSize()));
      }
      index++;
    }
    for (List<Entry> entries : byBase.values()) {
      entries.sort(Comparator.comparingLong(Entry::start));
      for (int i = 1; i < entries.size(); i++) {
        if (entries.get(i).start() < entries.get(i - 1).end()) {
          throw new IllegalArgumentException(
              "allreduce: buffers %d and %d of the list overlap; they must be separate"
                  .formatted(entries.get(i - 1).index(), entries.get(i).index()));
        }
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
        SegmentCopy.copy(part, 0, packed, offset, part.byteSize());
        offset += part.byteSize();
      }
      team.allreduce(Buffer.of(packed, bucket.getFirst().type()), op);
      offset = 0;
      for (Buffer buffer : bucket) {
        MemorySegment part = buffer.segment();
        SegmentCopy.copy(packed, offset, part, 0, part.byteSize());
        offset += part.byteSize();
      }
    }
  }
}
