package dev.ucc;

import static dev.ucc.Nulls.given;

import dev.ucc.digest.Digests;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reduces or broadcasts a list of buffers in few calls, by packing the small ones of each type into
 * buckets. Lists that differ between ranks could still fill equal buckets, so a first call compares
 * them.
 */
final class Fusion implements Plan {
  /** From here a buffer gets its own call, which then costs less than two copies. */
  private static final long LARGE_BYTES = 128 * 1024;

  private static final long BUCKET_BYTES = 1024 * 1024;

  private final Team team;
  private final CollectiveKind kind;
  private final @Nullable ReduceOp op;
  private final int root;
  private final List<Buffer> buffers;

  /** The comparison, and then the calls with data. */
  private final List<Plan> plans = new ArrayList<>();

  /** The greatest of the ranks' digests and lengths, and of their complements. */
  private final long[] extremes;

  private @Nullable Request posted;

  /** Checks every buffer before any is sent. Without an operator, it is a broadcast. */
  private Fusion(
      Team team, List<Buffer> buffers, @Nullable ReduceOp op, int root, @Nullable Arena arena) {
    this.team = team;
    this.op = op;
    this.root = root;
    kind = op == null ? CollectiveKind.BROADCAST : CollectiveKind.ALLREDUCE;
    if (buffers == null) {
      throw new IllegalArgumentException(kind + ": the list of buffers is null");
    }
    long shape = 1;
    Map<DataType, List<Buffer>> byType = new LinkedHashMap<>();
    for (Buffer buffer : buffers) {
      if (buffer == null) {
        throw new IllegalArgumentException(kind + ": a buffer in the list is null");
      }
      byType.computeIfAbsent(buffer.type(), _ -> new ArrayList<>()).add(buffer);
      shape = Digests.mix(Digests.mix(shape + buffer.count()) + buffer.type().hashCode());
      shape = Digests.mix(shape, buffer.memoryType().name());
    }
    this.buffers = List.copyOf(buffers);
    checkApart(kind, buffers);
    long[] own = {shape, ~shape, buffers.size(), ~buffers.size()};
    extremes = own.clone();
    plans.add(
        team.prepare(Collective.allreduce(Buffer.of(own), Buffer.of(extremes), ReduceOp.MAX)));
    for (List<Buffer> sameType : byType.values()) {
      prepare(sameType, arena);
    }
  }

  /** The buckets lie in the arena, or without one on the heap. */
  static Fusion allreduce(Team team, List<Buffer> buffers, ReduceOp op, @Nullable Arena arena) {
    return new Fusion(team, buffers, given(op, "allreduce: the operator"), 0, arena);
  }

  static Fusion broadcast(Team team, List<Buffer> buffers, int root, Arena arena) {
    return new Fusion(team, buffers, null, root, arena);
  }

  private void prepare(List<Buffer> sameType, @Nullable Arena arena) {
    List<Buffer> bucket = new ArrayList<>();
    long bucketBytes = 0;
    for (Buffer buffer : sameType) {
      long bytes = buffer.byteSize();
      if (bytes >= LARGE_BYTES || !buffer.memoryType().equals(MemoryType.HOST)) {
        plans.add(team.prepare(call(buffer)));
        continue;
      }
      bucket.add(buffer);
      bucketBytes += bytes;
      if (bucketBytes >= BUCKET_BYTES) {
        prepareBucket(bucket, bucketBytes, arena);
        bucket.clear();
        bucketBytes = 0;
      }
    }
    if (!bucket.isEmpty()) {
      prepareBucket(bucket, bucketBytes, arena);
    }
  }

  private void prepareBucket(List<Buffer> bucket, long bytes, @Nullable Arena arena) {
    MemorySegment packed =
        arena == null ? MemorySegment.ofArray(new byte[(int) bytes]) : arena.allocate(bytes);
    plans.add(team.prepare(call(Buffer.of(packed, bucket.getFirst().type())).withParts(bucket)));
  }

  private Collective call(Buffer buffer) {
    return op == null ? Collective.broadcast(buffer, root) : Collective.allreduce(buffer, op);
  }

  /** Memory that is listed twice would be reduced once or twice, depending on its size. */
  private static void checkApart(CollectiveKind kind, List<Buffer> buffers) {
    record Entry(int index, long start, long end) {}
    IdentityHashMap<Object, List<Entry>> byBase = new IdentityHashMap<>();
    int index = 0;
    for (Buffer buffer : buffers) {
      // Nothing writes a read-only buffer, and the JDK hides its array.
      boolean readOnly =
          buffer.memoryType().equals(MemoryType.HOST) && buffer.segment().isReadOnly();
      if (buffer.byteSize() > 0 && !readOnly) {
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
              "%s: buffers %d and %d of the list overlap; they must be separate"
                  .formatted(kind, entries.get(i - 1).index(), entries.get(i).index()));
        }
      }
    }
  }

  /** As {@link #run}, but lists that differ leave the team whole. */
  void runOnce() {
    plans.getFirst().run();
    String difference = difference();
    if (difference != null) {
      throw new CollectiveMismatchException(difference);
    }
    runData();
  }

  @Override
  public void run() {
    checkEnded();
    plans.getFirst().run();
    abortIfDifferent();
    runData();
  }

  private void runData() {

    for (int i = 1; i < plans.size(); i++) {
      plans.get(i).run();
    }
  }

  @Override
  public Request post() {
    checkEnded();
    // A refusal must come before the first call is posted.
    Thread other = Thread.ofVirtual().unstarted(() -> {});
    for (Buffer buffer : buffers) {
      if (buffer.memoryType().equals(MemoryType.HOST) && !buffer.segment().isAccessibleBy(other)) {
        throw new IllegalArgumentException(
            kind
                + ": a posted call may run on any thread, but a buffer is confined to one;"
                + " allocate it from Arena.ofShared(), or make a blocking call");
      }
    }
    List<Request> requests = new ArrayList<>();
    for (Plan plan : plans) {
      requests.add(plan.post());
    }
    posted = new FusedRequest(requests, this::abortIfDifferent);
    return posted;
  }

  private void checkEnded() {
    if (posted != null && !posted.test()) {
      throw new IllegalStateException(
          kind + ": this plan is still running; wait for it before starting it again");
    }
    posted = null;
  }

  /**
   * Another rank may have posted its calls with data by now, and only a failure of the team ends
   * them.
   */
  private void abortIfDifferent() {
    String difference = difference();
    if (difference != null) {
      team.abort(difference);
      team.barrier(); // This reports the failure in the team's way, also if the list is empty.
    }
  }

  private @Nullable String difference() {
    return extremes[0] == ~extremes[1]
        ? null
        : "%s: the ranks' lists, of %d to %d buffers, differ in length, counts or types"
            .formatted(kind, ~extremes[3], extremes[2]);
  }
}
