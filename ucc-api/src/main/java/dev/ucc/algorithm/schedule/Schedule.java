package dev.ucc.algorithm.schedule;

import dev.ucc.spi.Reducer;
import dev.ucc.spi.TlCall;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's steps for one pass over the data. A pass takes the same stretch of every block, so
 * scratch memory does not grow with the message, and successive passes form a pipeline.
 *
 * <p>A place is a region plus an offset in bytes. Sends and receives run together until the next
 * {@link #await}, or the pass's end. The object is reused, and allocates nothing once warm.
 */
public final class Schedule {
  static final int REGION_SHIFT = 60;
  public static final long SOURCE = 0;
  public static final long DESTINATION = 1L << REGION_SHIFT;
  public static final long SCRATCH = 2L << REGION_SHIFT;

  /** What one message should hold: enough to hide its cost, and little enough to stay in cache. */
  static final int PIECE_BYTES = 256 * 1024;

  /** For data that is only moved, which gains little from staying in the cache. */
  private static final int SMALL_TEAM_PIECE_BYTES = 1024 * 1024;

  /** The most that a pass holds of all blocks together. */
  private static final int PASS_BYTES = 4 * 1024 * 1024;

  enum Action {
    SEND,
    RECEIVE,
    AWAIT,
    COPY,
    WIDEN,
    COMBINE,
    FINISH
  }

  /** One step. {@code amount} is bytes for a message or a copy, and elements otherwise. */
  static final class Step {
    Action action = Action.AWAIT;
    long from;
    long with;
    long to;
    long amount;
    long blockBytes;

    /** The peer of a message, or the ranks in an average. */
    int rank;
  }

  public final Placement team;
  private @Nullable TlCall call;
  private Step[] steps = new Step[0];
  private int length;
  private long scratchBytes;
  private long pass;
  private long unitsPerPass;
  private boolean more;

  Schedule(Placement team) {
    this.team = team;
  }

  void begin(@Nullable TlCall call, long pass) {
    this.call = call;
    this.pass = pass;
    length = 0;
    scratchBytes = 0;
    more = false;
  }

  public TlCall call() {
    return Objects.requireNonNull(call);
  }

  int length() {
    return length;
  }

  Step step(int index) {
    return steps[index];
  }

  long scratchBytes() {
    return scratchBytes;
  }

  boolean hasMorePasses() {
    return more;
  }

  /** Sets the pace for a pass that holds a piece of so many blocks, and returns its first byte. */
  public long paceBytes(int blocks) {
    int piece = Thresholds.isLarge(team.all().size()) ? PIECE_BYTES : SMALL_TEAM_PIECE_BYTES;
    return pace(Math.min(piece, PASS_BYTES / blocks));
  }

  /** As {@link #paceBytes}, for one block whose first piece makes so many hops. */
  public long pacePipeline(int hops) {
    // With one hop nothing overlaps, and each piece only waits for its grant.
    return pace(hops > 1 ? PIECE_BYTES : PASS_BYTES);
  }

  /** As {@link #paceBytes}, in the elements of a reduction. */
  public long paceElements(int blocks) {
    return pace(Math.min(PIECE_BYTES, PASS_BYTES / blocks) / accumulatorBytes());
  }

  /** Sets a pace in elements that leaves a whole piece for each of so many slices. */
  public long paceSlices(int slices) {
    return pace(Math.min((long) PIECE_BYTES * slices, PASS_BYTES) / accumulatorBytes());
  }

  /** As {@link #paceSlices}, in bytes. */
  public long paceSlicedBytes(int slices) {
    return pace(Math.min((long) PIECE_BYTES * slices, PASS_BYTES));
  }

  private long pace(long units) {
    unitsPerPass = Math.max(1, units);
    return pass * unitsPerPass;
  }

  /** Returns how much of a block of that length is in this pass, and plans another if need be. */
  public long piece(long total) {
    long left = total - pass * unitsPerPass;
    more |= left > unitsPerPass;
    return Math.clamp(left, 0, unitsPerPass);
  }

  /** Returns whether a block has a message in this pass. An empty one has, for its signature. */
  boolean reaches(long total) {
    return piece(total) > 0 || pass == 0;
  }

  public int elementBytes() {
    return call().reducer().elementBytes();
  }

  public int accumulatorBytes() {
    return call().reducer().accumulatorBytes();
  }

  /** Returns the elements of a reduction in this pass, of the block for a rank. */
  public long elements(int rank) {
    return piece(call().sourceBytes(rank) / elementBytes());
  }

  /** Returns the place of the source's block for a rank. */
  public long source(int rank) {
    return SOURCE + call().sourceOffset(rank);
  }

  /** Returns the place of the destination's block from a rank. */
  public long destination(int rank) {
    return DESTINATION + call().destinationOffset(rank);
  }

  /** Reserves memory for this pass. */
  public long scratch(long bytes) {
    long place = SCRATCH + scratchBytes;
    scratchBytes += (bytes + 63) & -64;
    return place;
  }

  public void send(int peer, long from, long bytes) {
    send(peer, from, bytes, bytes);
  }

  /** Sends a piece of a block whose length only the two ranks know. */
  public void send(int peer, long from, long bytes, long blockBytes) {
    add(Action.SEND, from, 0, bytes, peer).blockBytes = blockBytes;
  }

  public void receive(int peer, long to, long bytes) {
    receive(peer, to, bytes, bytes);
  }

  public void receive(int peer, long to, long bytes, long blockBytes) {
    add(Action.RECEIVE, 0, to, bytes, peer).blockBytes = blockBytes;
  }

  /** Passes data on round a ring, and waits. The receive is first, so its credit rides along. */
  public void shift(
      RankGroup group, int distance, long from, long sentBytes, long to, long receivedBytes) {
    receive(group.rank(group.around(-distance)), to, receivedBytes);
    send(group.rank(group.around(distance)), from, sentBytes);
    await();
  }

  public void await() {
    add(Action.AWAIT, 0, 0, 0, 0);
  }

  public void copy(long from, long to, long bytes) {
    if (from != to && bytes > 0) {
      add(Action.COPY, from, to, bytes, 0);
    }
  }

  /** Copies this rank's piece from its source to its destination, unless it is in place. */
  public void copyOwn(long first) {
    int me = team.all().me();
    long bytes = piece(call().sourceBytes(me));
    if (!call().inPlace()) {
      copy(source(me) + first, destination(me) + first, bytes);
    }
  }

  /** Returns the place of elements as accumulators, which may be their own and so is only read. */
  public long widen(long elements, long count) {
    if (!call().reducer().widens()) {
      return elements;
    }
    long to = accumulators(count);
    add(Action.WIDEN, elements, to, count, 0);
    return to;
  }

  /** Puts elements at a place as accumulators. */
  public void widenInto(long elements, long to, long count) {
    if (call().reducer().widens()) {
      add(Action.WIDEN, elements, to, count, 0);
    } else {
      copy(elements, to, count * elementBytes());
    }
  }

  /** Reserves scratch memory for accumulators. */
  public long accumulators(long count) {
    return scratch(count * accumulatorBytes());
  }

  /** Returns where to accumulate for a result: at its own place, if accumulators fit there. */
  public long accumulatorsFor(long result, long count) {
    return accumulatorBytes() == elementBytes() ? result : accumulators(count);
  }

  public void combine(long left, long right, long to, long count) {
    add(Action.COMBINE, left, to, count, 0).with = right;
  }

  /** Turns the accumulators of so many ranks into the result. */
  public void finish(long accumulators, long to, long count, int ranks) {
    Reducer reducer = call().reducer();
    if (reducer.finishes()) {
      add(Action.FINISH, accumulators, to, count, ranks);
    } else {
      copy(accumulators, to, count * reducer.elementBytes());
    }
  }

  private Step add(Action action, long from, long to, long amount, int rank) {
    if (length == steps.length) {
      steps = Arrays.copyOf(steps, 2 * length + 4);
      for (int i = length; i < steps.length; i++) {
        steps[i] = new Step();
      }
    }
    Step step = steps[length++];
    step.action = action;
    step.from = from;
    step.to = to;
    step.amount = amount;
    step.rank = rank;
    return step;
  }
}
