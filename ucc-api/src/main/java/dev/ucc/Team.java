package dev.ucc;

import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that run collectives together, and send each other messages.
 *
 * <p>All members make the same collective calls in the same order. Any thread may call a team, and
 * different teams are independent. Bad arguments, and calls on a closed team, throw {@link
 * IllegalArgumentException} before anything is sent. Once a call has failed with a {@link
 * UccException} because a rank died, timed out, aborted or made another call, the team has failed
 * on all members, and later calls throw at once.
 */
public interface Team extends AutoCloseable {
  /** As the source of a receive or probe: whichever rank sends first. */
  int ANY_SOURCE = -1;

  /** As the tag of a receive or probe: any tag. */
  int ANY_TAG = -1;

  /** As a source or destination: nobody, so the call completes at once and moves nothing. */
  int NO_RANK = -2;

  /** Returns this member's rank, from 0. */
  int rank();

  /** Returns the number of members. */
  int size();

  /** Returns what messages and reports call this team. */
  default String name() {
    return toString();
  }

  /**
   * Gives this team a name for messages and reports, and returns it. The name holds on this rank
   * alone, so give it on all.
   *
   * @throws IllegalArgumentException if the name is blank, or has over 100 characters
   */
  default Team named(String name) {
    return this;
  }

  /** Returns the context that this team belongs to. */
  Context context();

  /** Returns a member's rank in the context's world. */
  int worldRank(int rank);

  /** Runs a collective and waits for it. */
  void run(Collective collective);

  /** Starts a collective and returns at once. Its buffers must not be confined to a thread. */
  Request post(Collective collective);

  /** Checks a collective, to run it many times. This involves no other rank. */
  Plan prepare(Collective collective);

  /** Runs {@link Collective#barrier}. */
  default void barrier() {
    run(Collective.barrier());
  }

  /**
   * Runs a barrier with its own deadline.
   *
   * @throws CollectiveTimeoutException on every rank that arrived, naming all that did not
   */
  default void monitoredBarrier(Duration timeout) {
    run(Collective.barrier().withTimeout(timeout));
  }

  /** Runs {@link Collective#fanIn}. */
  default void fanIn(int root) {
    run(Collective.fanIn(root));
  }

  /** Runs {@link Collective#fanOut}. */
  default void fanOut(int root) {
    run(Collective.fanOut(root));
  }

  /** Runs {@link Collective#broadcast}. */
  default void broadcast(Buffer buffer, int root) {
    run(Collective.broadcast(buffer, root));
  }

  /** Broadcasts each buffer, fusing them as {@link #allreduce(List, ReduceOp)} does. */
  default void broadcast(List<Buffer> buffers, int root) {
    try (Arena arena = Arena.ofConfined()) {
      Fusion.broadcast(this, buffers, root, arena).runOnce();
    }
  }

  /** Returns the root's bytes on every rank. The others' argument is ignored, and may be null. */
  default byte[] broadcastBytes(byte @Nullable [] bytes, int root) {
    return ByteExchange.broadcast(this, bytes, root);
  }

  /** Runs {@link Collective#allreduce(Buffer, ReduceOp)}. */
  default void allreduce(Buffer buffer, ReduceOp op) {
    run(Collective.allreduce(buffer, op));
  }

  /** Runs {@link Collective#allreduce(Buffer, Buffer, ReduceOp)}. */
  default void allreduce(Buffer src, Buffer dst, ReduceOp op) {
    run(Collective.allreduce(src, dst, op));
  }

  /** Returns all ranks' values combined. */
  default double allreduce(double value, ReduceOp op) {
    double[] values = {value};
    allreduce(Buffer.of(values), op);
    return values[0];
  }

  /** Returns all ranks' values combined. */
  default long allreduce(long value, ReduceOp op) {
    long[] values = {value};
    allreduce(Buffer.of(values), op);
    return values[0];
  }

  /**
   * Reduces each buffer in place, fusing the small ones of each type into a few calls. The buffers
   * must not overlap.
   */
  default void allreduce(List<Buffer> buffers, ReduceOp op) {
    try (Arena arena = Arena.ofConfined()) {
      Fusion.allreduce(this, buffers, op, arena).runOnce();
    }
  }

  /**
   * Starts an {@link #allreduce(List, ReduceOp)}. Lists that differ between ranks fail the team.
   */
  default Request postAllreduce(List<Buffer> buffers, ReduceOp op) {
    return Fusion.allreduce(this, buffers, op, null).post();
  }

  /** Checks an {@link #allreduce(List, ReduceOp)}, to run or post it many times. */
  default Plan prepareAllreduce(List<Buffer> buffers, ReduceOp op) {
    return Fusion.allreduce(this, buffers, op, Arena.ofAuto());
  }

  /**
   * Returns the sum or the average of all ranks' rows, in new memory: each index that any rank has
   * given, once and in ascending order. A rank that lacks a row counts as zeros in it.
   */
  default SparseRows allreduce(SparseRows rows, ReduceOp op) {
    return SparseAllreduce.run(this, rows, op);
  }

  /** Runs {@link Collective#reduce}. */
  default void reduce(Buffer src, @Nullable Buffer dst, ReduceOp op, int root) {
    run(Collective.reduce(src, dst, op, root));
  }

  /** Runs {@link Collective#scan}. */
  default void scan(Buffer src, Buffer dst, ReduceOp op) {
    run(Collective.scan(src, dst, op));
  }

  /** Runs {@link Collective#exclusiveScan}. */
  default void exclusiveScan(Buffer src, Buffer dst, ReduceOp op) {
    run(Collective.exclusiveScan(src, dst, op));
  }

  /** Runs {@link Collective#allgather}. */
  default void allgather(Buffer src, Buffer dst) {
    run(Collective.allgather(src, dst));
  }

  /** Returns every rank's bytes, whatever their lengths, in rank order. */
  default List<byte[]> allgatherBytes(byte[] bytes) {
    return ByteExchange.allgather(this, bytes);
  }

  /** Runs {@link Collective#allgatherv(Buffer, Buffer, long[])}. */
  default void allgatherv(Buffer src, Buffer dst, long[] counts) {
    run(Collective.allgatherv(src, dst, counts));
  }

  /** Runs {@link Collective#allgatherv(Buffer, Buffer, long[], long[])}. */
  default void allgatherv(Buffer src, Buffer dst, long[] counts, long @Nullable [] displacements) {
    run(Collective.allgatherv(src, dst, counts, displacements));
  }

  /** Runs {@link Collective#gather}. */
  default void gather(Buffer src, @Nullable Buffer dst, int root) {
    run(Collective.gather(src, dst, root));
  }

  /** Returns every rank's bytes on the root, in rank order, and an empty list elsewhere. */
  default List<byte[]> gatherBytes(byte[] bytes, int root) {
    return ByteExchange.gather(this, bytes, root);
  }

  /** Runs {@link Collective#gatherv(Buffer, Buffer, long[], int)}. */
  default void gatherv(Buffer src, @Nullable Buffer dst, long @Nullable [] counts, int root) {
    run(Collective.gatherv(src, dst, counts, root));
  }

  /** Runs {@link Collective#gatherv(Buffer, Buffer, long[], long[], int)}. */
  default void gatherv(
      Buffer src,
      @Nullable Buffer dst,
      long @Nullable [] counts,
      long @Nullable [] displacements,
      int root) {
    run(Collective.gatherv(src, dst, counts, displacements, root));
  }

  /** Runs {@link Collective#scatter}. */
  default void scatter(@Nullable Buffer src, Buffer dst, int root) {
    run(Collective.scatter(src, dst, root));
  }

  /** Returns this rank's array of the root's list. The others' list is ignored, and may be null. */
  default byte[] scatterBytes(@Nullable List<byte[]> parts, int root) {
    return ByteExchange.scatter(this, parts, root);
  }

  /** Runs {@link Collective#scatterv(Buffer, Buffer, long[], int)}. */
  default void scatterv(@Nullable Buffer src, Buffer dst, long @Nullable [] counts, int root) {
    run(Collective.scatterv(src, dst, counts, root));
  }

  /** Runs {@link Collective#scatterv(Buffer, Buffer, long[], long[], int)}. */
  default void scatterv(
      @Nullable Buffer src,
      Buffer dst,
      long @Nullable [] counts,
      long @Nullable [] displacements,
      int root) {
    run(Collective.scatterv(src, dst, counts, displacements, root));
  }

  /** Runs {@link Collective#alltoall}. */
  default void alltoall(Buffer src, Buffer dst) {
    run(Collective.alltoall(src, dst));
  }

  /** Takes an array for each rank, of any length, and returns the one from each. */
  default List<byte[]> alltoallBytes(List<byte[]> parts) {
    return ByteExchange.alltoall(this, parts);
  }

  /** Runs {@link Collective#alltoallv(Buffer, long[], Buffer, long[])}. */
  default void alltoallv(Buffer src, long[] srcCounts, Buffer dst, long[] dstCounts) {
    run(Collective.alltoallv(src, srcCounts, dst, dstCounts));
  }

  /** Runs {@link Collective#alltoallv(Buffer, long[], long[], Buffer, long[], long[])}. */
  default void alltoallv(
      Buffer src,
      long[] srcCounts,
      long @Nullable [] srcDisplacements,
      Buffer dst,
      long[] dstCounts,
      long @Nullable [] dstDisplacements) {
    run(Collective.alltoallv(src, srcCounts, srcDisplacements, dst, dstCounts, dstDisplacements));
  }

  /** Runs {@link Collective#reduceScatter}. */
  default void reduceScatter(Buffer src, Buffer dst, ReduceOp op) {
    run(Collective.reduceScatter(src, dst, op));
  }

  /** Runs {@link Collective#reduceScatterv(Buffer, Buffer, long[], ReduceOp)}. */
  default void reduceScatterv(Buffer src, Buffer dst, long[] counts, ReduceOp op) {
    run(Collective.reduceScatterv(src, dst, counts, op));
  }

  /** Runs {@link Collective#reduceScatterv(Buffer, Buffer, long[], long[], ReduceOp)}. */
  default void reduceScatterv(
      Buffer src, Buffer dst, long[] counts, long @Nullable [] displacements, ReduceOp op) {
    run(Collective.reduceScatterv(src, dst, counts, displacements, op));
  }

  /**
   * Sends a message with a tag from 0 up, and returns once the buffer may be used again. For a
   * large message to another rank that is after the receive has started. Messages from one rank to
   * another match in the order of sending, and have no order with collectives.
   */
  void send(Buffer buffer, int destination, int tag);

  /** Starts a {@link #send}. */
  Request postSend(Buffer buffer, int destination, int tag);

  /**
   * As {@link #send}, but returns only once a receive has matched the message, whatever its size. A
   * probe is not a receive. To this rank itself, post the receive first.
   */
  void sendSynchronous(Buffer buffer, int destination, int tag);

  /** Starts a {@link #sendSynchronous}. */
  Request postSendSynchronous(Buffer buffer, int destination, int tag);

  /**
   * Receives the first matching message, which may be shorter than the buffer. Its type must be the
   * buffer's, unless it is empty or one of them is {@link DataType#INT8}. After either of these
   * exceptions the message is gone, and the team goes on working.
   *
   * @throws MessageTruncatedException if the message is longer
   * @throws CollectiveMismatchException if it has another type
   */
  Status receive(Buffer buffer, int source, int tag);

  /** Starts a {@link #receive}. */
  Pending<Status> postReceive(Buffer buffer, int source, int tag);

  /** Sends and receives at once, so that ranks in a ring cannot block each other. */
  Status sendReceive(
      Buffer src, int destination, int sendTag, Buffer dst, int source, int receiveTag);

  /** Waits for a matching message, and describes it without receiving it. */
  Status probe(int source, int tag);

  /** Describes a matching message that has arrived, without waiting or receiving it. */
  Optional<Status> tryProbe(int source, int tag);

  /** As {@link #send}, for {@link #receiveBytes}. */
  default void sendBytes(byte[] bytes, int destination, int tag) {
    send(Buffer.of(ByteExchange.given(bytes, "sendBytes")), destination, tag);
  }

  /** Receives the first matching message, of any type and any length that an array can have. */
  default Received<byte[]> receiveBytes(int source, int tag) {
    while (true) {
      var _ = probe(source, tag);
      Optional<Received<byte[]>> message = tryReceiveBytes(source, tag);
      if (message.isPresent()) { // Else another thread has taken it.
        return message.get();
      }
    }
  }

  /** As {@link #receiveBytes}, if a matching message has begun to arrive. */
  default Optional<Received<byte[]>> tryReceiveBytes(int source, int tag) {
    return tryProbe(source, tag)
        .map(
            found -> {
              byte[] bytes = new byte[Math.toIntExact(found.bytes())];
              receive(Buffer.of(bytes), found.source(), found.tag());
              return new Received<>(found.source(), found.tag(), bytes);
            });
  }

  /** Returns this team's calls for objects, which a codec turns into bytes. */
  default <T> ObjectTeam<T> objects(Codec<T> codec) {
    return new ObjectTeam<>(this, codec);
  }

  /**
   * Returns the team of the members that give the same color, ordered by key and then by rank.
   * Every member calls this. The new team starts with this one's timeout, and may outlive it.
   */
  Team split(int color, int key);

  /** Returns the team of the members on this host. Every member calls this. */
  Team splitByHost();

  /** Returns a team of the same members, whose calls are independent. Every member calls this. */
  Team duplicate();

  /** Returns the team of the given ranks, in that order. They alone call this, with one list. */
  Team subteam(int... ranks);

  /** As {@link #subteam(int...)}, but calls with different tags need no order between them. */
  default Team subteam(int[] ranks, int tag) {
    throw new UnsupportedOperationException("subteam: " + this + " takes no tag");
  }

  /**
   * Returns a working team of those members that still live and call this, in their old order. Call
   * it after a failure; a team that has not failed is aborted first. All callers get the same
   * members, also if more die meanwhile. One that dies just then may be among them: the new team
   * then fails, and can be shrunk in turn. A member that has not called by the timeout is left out.
   *
   * @throws UccException if the others have left this member out, or the job's store is lost
   */
  default Team shrink() {
    throw new UnsupportedOperationException("shrink: " + this + " cannot be shrunk");
  }

  /**
   * Returns zeroed memory that the other members on the host can read directly, which spares
   * collectives a copy. Every member calls this. Without shared memory it is plain native memory.
   * It lasts until {@link #free} or {@link #close}.
   */
  Buffer allocate(DataType type, long count);

  /**
   * Frees a buffer that {@link #allocate} returned, and that no unfinished call uses. This involves
   * no other rank.
   */
  void free(Buffer buffer);

  /** Sets how long this member's calls wait before they fail, in place of {@code UCC_TIMEOUT}. */
  void setTimeout(Duration timeout);

  /** Fails the team on every member, with a reason for their exceptions. */
  void abort(String reason);

  /**
   * Releases this member's part, without waiting for the others to do so. It first waits for the
   * calls and sends that are still posted, and ends those that other threads are blocked in.
   * Closing again does nothing.
   *
   * @throws UccException if posted work fails, or has failed and its request was never asked. The
   *     team is closed all the same.
   */
  @Override
  void close();
}
