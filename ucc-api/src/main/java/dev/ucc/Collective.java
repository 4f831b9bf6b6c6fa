package dev.ucc;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a collective, as a value to {@linkplain Team#run run}, {@linkplain Team#post
 * post} or {@linkplain Team#prepare prepare}. The team checks the arguments.
 *
 * <p>Counts come from the buffers, and must fit exactly; {@linkplain Buffer#slice slice} a larger
 * one. A source and a destination may share memory only in the way that a factory calls "in place".
 * A buffer that only the root uses is ignored elsewhere, and may be null there.
 */
public final class Collective {
  private static final Collective BARRIER = of(CollectiveKind.BARRIER, null, null, null, 0);

  /** What most collectives lack, kept apart so that the common value stays small. */
  private record Extras(
      @Nullable Blocks sourceBlocks,
      @Nullable Blocks destinationBlocks,
      @Nullable Duration timeout,
      @Nullable DeviceStream stream,
      @Nullable List<Buffer> parts) {
    static final Extras NONE = new Extras(null, null, null, null, null);
  }

  private final CollectiveKind kind;
  private final @Nullable Buffer source;
  private final @Nullable Buffer destination;
  private final @Nullable ReduceOp op;
  private final int root;
  private final Extras extras;

  private Collective(
      CollectiveKind kind,
      @Nullable Buffer source,
      @Nullable Buffer destination,
      @Nullable ReduceOp op,
      int root,
      Extras extras) {
    this.kind = kind;
    this.source = source;
    this.destination = destination;
    this.op = op;
    this.root = root;
    this.extras = extras;
  }

  private static Collective of(
      CollectiveKind kind,
      @Nullable Buffer src,
      @Nullable Buffer dst,
      @Nullable ReduceOp op,
      int root) {
    return new Collective(kind, src, dst, op, root, Extras.NONE);
  }

  private Collective with(Extras other) {
    return new Collective(kind, source, destination, op, root, other);
  }

  private Collective dividingSource(long @Nullable [] counts, long @Nullable [] displacements) {
    return with(
        new Extras(Blocks.of(kind, counts, displacements), destinationBlocks(), null, null, null));
  }

  private Collective dividingDestination(
      long @Nullable [] counts, long @Nullable [] displacements) {
    return with(
        new Extras(sourceBlocks(), Blocks.of(kind, counts, displacements), null, null, null));
  }

  /** Completes once every rank has arrived, and this rank's earlier collectives are complete. */
  public static Collective barrier() {
    return BARRIER;
  }

  /** Completes on the root once every rank has arrived. The others need not wait. */
  public static Collective fanIn(int root) {
    return of(CollectiveKind.FAN_IN, null, null, null, root);
  }

  /** Completes on each rank once the root has arrived. The root need not wait. */
  public static Collective fanOut(int root) {
    return of(CollectiveKind.FAN_OUT, null, null, null, root);
  }

  /** Copies the root's buffer to every other rank's. */
  public static Collective broadcast(Buffer buffer, int root) {
    return of(CollectiveKind.BROADCAST, buffer, buffer, null, root);
  }

  /** Combines all ranks' buffers, element by element, in place. */
  public static Collective allreduce(Buffer buffer, ReduceOp op) {
    return allreduce(buffer, buffer, op);
  }

  /** Combines all ranks' sources into every destination. In place: the same range. */
  public static Collective allreduce(Buffer src, Buffer dst, ReduceOp op) {
    return of(CollectiveKind.ALLREDUCE, src, dst, op, 0);
  }

  /** Combines all ranks' sources into the root's destination. In place: the same range. */
  public static Collective reduce(Buffer src, @Nullable Buffer dst, ReduceOp op, int root) {
    return of(CollectiveKind.REDUCE, src, dst, op, root);
  }

  /** Gives rank r the combined sources of ranks 0 to r. In place: the same range. */
  public static Collective scan(Buffer src, Buffer dst, ReduceOp op) {
    return of(CollectiveKind.SCAN, src, dst, op, 0);
  }

  /**
   * Gives rank r the combined sources of the ranks below it. Rank 0's destination is left as it is.
   * In place: the same range.
   */
  public static Collective exclusiveScan(Buffer src, Buffer dst, ReduceOp op) {
    return of(CollectiveKind.EXCLUSIVE_SCAN, src, dst, op, 0);
  }

  /**
   * Joins all ranks' sources, in rank order, in every destination. In place: the source is this
   * rank's block of the destination.
   */
  public static Collective allgather(Buffer src, Buffer dst) {
    return of(CollectiveKind.ALLGATHER, src, dst, null, 0);
  }

  /** As {@link #allgather}, with {@code counts[r]} elements from rank r, packed. */
  public static Collective allgatherv(Buffer src, Buffer dst, long[] counts) {
    return allgatherv(src, dst, counts, null);
  }

  /** As {@link #allgather}, with {@code counts[r]} elements from rank r at its displacement. */
  public static Collective allgatherv(
      Buffer src, Buffer dst, long[] counts, long @Nullable [] displacements) {
    return of(CollectiveKind.ALLGATHERV, src, dst, null, 0)
        .dividingDestination(counts, displacements);
  }

  /**
   * Joins all ranks' sources, in rank order, in the root's destination. In place: the root's source
   * is its block of the destination.
   */
  public static Collective gather(Buffer src, @Nullable Buffer dst, int root) {
    return of(CollectiveKind.GATHER, src, dst, null, root);
  }

  /** As {@link #gather}, with {@code counts[r]} elements from rank r, packed. */
  public static Collective gatherv(
      Buffer src, @Nullable Buffer dst, long @Nullable [] counts, int root) {
    return gatherv(src, dst, counts, null, root);
  }

  /** As {@link #gather}, with counts and displacements that only the root needs. */
  public static Collective gatherv(
      Buffer src,
      @Nullable Buffer dst,
      long @Nullable [] counts,
      long @Nullable [] displacements,
      int root) {
    return of(CollectiveKind.GATHERV, src, dst, null, root)
        .dividingDestination(counts, displacements);
  }

  /**
   * Gives rank r block r of the root's source. In place: the root's destination is its block of the
   * source.
   */
  public static Collective scatter(@Nullable Buffer src, Buffer dst, int root) {
    return of(CollectiveKind.SCATTER, src, dst, null, root);
  }

  /** As {@link #scatter}, with {@code counts[r]} elements for rank r, packed. */
  public static Collective scatterv(
      @Nullable Buffer src, Buffer dst, long @Nullable [] counts, int root) {
    return scatterv(src, dst, counts, null, root);
  }

  /** As {@link #scatter}, with counts and displacements that only the root needs. */
  public static Collective scatterv(
      @Nullable Buffer src,
      Buffer dst,
      long @Nullable [] counts,
      long @Nullable [] displacements,
      int root) {
    return of(CollectiveKind.SCATTERV, src, dst, null, root).dividingSource(counts, displacements);
  }

  /** Puts block d of rank s's source in block s of rank d's destination. In place: one range. */
  public static Collective alltoall(Buffer src, Buffer dst) {
    return of(CollectiveKind.ALLTOALL, src, dst, null, 0);
  }

  /** As {@link #alltoall}, with packed blocks of the given counts. */
  public static Collective alltoallv(Buffer src, long[] srcCounts, Buffer dst, long[] dstCounts) {
    return alltoallv(src, srcCounts, null, dst, dstCounts, null);
  }

  /** As {@link #alltoall}, with blocks anywhere. In place: the same blocks on both sides. */
  public static Collective alltoallv(
      Buffer src,
      long[] srcCounts,
      long @Nullable [] srcDisplacements,
      Buffer dst,
      long[] dstCounts,
      long @Nullable [] dstDisplacements) {
    return of(CollectiveKind.ALLTOALLV, src, dst, null, 0)
        .dividingSource(srcCounts, srcDisplacements)
        .dividingDestination(dstCounts, dstDisplacements);
  }

  /**
   * Combines all ranks' sources, and gives rank r block r of the result. In place: the destination
   * is this rank's block of the source, or the source's start.
   */
  public static Collective reduceScatter(Buffer src, Buffer dst, ReduceOp op) {
    return of(CollectiveKind.REDUCE_SCATTER, src, dst, op, 0);
  }

  /** As {@link #reduceScatter}, with {@code counts[r]} elements for rank r, packed. */
  public static Collective reduceScatterv(Buffer src, Buffer dst, long[] counts, ReduceOp op) {
    return reduceScatterv(src, dst, counts, null, op);
  }

  /**
   * As {@link #reduceScatter}, with blocks anywhere in the source. The destination may be the
   * source's start only if they are packed.
   */
  public static Collective reduceScatterv(
      Buffer src, Buffer dst, long[] counts, long @Nullable [] displacements, ReduceOp op) {
    return of(CollectiveKind.REDUCE_SCATTERV, src, dst, op, 0)
        .dividingSource(counts, displacements);
  }

  /** Returns the same collective with its own deadline, in place of the team's. */
  public Collective withTimeout(Duration timeout) {
    if (timeout == null || !timeout.isPositive()) {
      throw new IllegalArgumentException(
          kind + ": the timeout is " + timeout + "; it must be above zero");
    }
    return with(new Extras(sourceBlocks(), destinationBlocks(), timeout, stream(), parts()));
  }

  /**
   * Returns the same collective on device memory, to start after the work that is on a stream when
   * it is posted. Without this, that is the default stream.
   */
  public Collective withStream(DeviceStream stream) {
    Nulls.given(stream, kind + ": the stream");
    return with(new Extras(sourceBlocks(), destinationBlocks(), timeout(), stream, parts()));
  }

  /**
   * Returns the same broadcast or in-place allreduce, for many small buffers at once. When the
   * call's turn comes, the parts are copied one after another into its buffer, and at its end they
   * get the result. All must be separate host memory of one type, and fill the buffer exactly.
   */
  @SuppressWarnings("ReferenceEquality") // One buffer on both sides is the way to say "in place".
  public Collective withParts(List<Buffer> parts) {
    Buffer whole = Nulls.given(destination, kind + ": the buffer");
    if (source != whole
        || !(kind.equals(CollectiveKind.ALLREDUCE) || kind.equals(CollectiveKind.BROADCAST))) {
      throw new IllegalArgumentException(
          kind + ": only a broadcast or an allreduce of one buffer can have parts");
    }
    boolean alike = whole.memoryType().equals(MemoryType.HOST);
    long count = 0;
    for (Buffer part : Nulls.given(parts, "withParts: the list")) {
      count += Nulls.given(part, "withParts: a part").count();
      alike &= part.type().equals(whole.type()) && part.memoryType().equals(MemoryType.HOST);
    }
    if (!alike || count != whole.count()) {
      throw new IllegalArgumentException(
          "%s: the parts %s do not make up %s in host memory".formatted(kind, parts, whole));
    }
    return with(new Extras(null, null, timeout(), stream(), List.copyOf(parts)));
  }

  /** Returns which collective this is. */
  public CollectiveKind kind() {
    return kind;
  }

  /** Returns the buffer to read, if one was given. A broadcast's buffer is on both sides. */
  public @Nullable Buffer source() {
    return source;
  }

  /** Returns the buffer to write, if one was given. */
  public @Nullable Buffer destination() {
    return destination;
  }

  /** Returns the operator of a reduction. */
  public @Nullable ReduceOp op() {
    return op;
  }

  /** Returns the root, or 0 if this collective has none. */
  public int root() {
    return root;
  }

  /** Returns how variable counts divide the source, if they do. */
  public @Nullable Blocks sourceBlocks() {
    return extras.sourceBlocks();
  }

  /** Returns how variable counts divide the destination, if they do. */
  public @Nullable Blocks destinationBlocks() {
    return extras.destinationBlocks();
  }

  /** Returns what {@link #withTimeout} has set. */
  public @Nullable Duration timeout() {
    return extras.timeout();
  }

  /** Returns what {@link #withStream} has set. */
  public @Nullable DeviceStream stream() {
    return extras.stream();
  }

  /** Returns what {@link #withParts} has set. */
  public @Nullable List<Buffer> parts() {
    return extras.parts();
  }

  @Override
  public String toString() {
    return kind
        + (source == null ? "" : " from " + source)
        + (destination == null ? "" : " to " + destination)
        + (op == null ? "" : " with " + op);
  }
}
