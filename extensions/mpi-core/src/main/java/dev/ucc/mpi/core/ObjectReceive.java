package dev.ucc.mpi.core;

import dev.ucc.Buffer;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Pending;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Receives the header that {@link ObjectMessages} describes, and then its body. Thread-safe. */
final class ObjectReceive implements Pending<Status> {
  private final Team team;
  private final Team bodies;
  private final ObjectSlots slots;
  private final byte[] headerBytes;
  private final Pending<Status> header;
  private byte[] bodyBytes = {};
  private @Nullable Request body;
  private boolean stored;

  private ObjectReceive(Team team, Team bodies, ObjectSlots slots, int source, int tag) {
    this.team = team;
    this.bodies = bodies;
    this.slots = slots;
    headerBytes = new byte[ObjectMessages.HEADER_BYTES + slots.size()];
    header = team.postReceive(Buffer.of(headerBytes), source, tag);
  }

  static ObjectReceive post(Team team, Team bodies, ObjectSlots slots, int source, int tag) {
    ObjectReceive receive = new ObjectReceive(team, bodies, slots, source, tag);
    // A long body's sender waits, so the body is asked for even while this rank does something
    // else.
    var _ = receive.header.toCompletableFuture().whenComplete((_, _) -> receive.body());
    return receive;
  }

  /** Waits for the header, also one that was too long, since its sender has posted a body too. */
  private Status matched() {
    try {
      return header.get();
    } catch (MessageTruncatedException e) {
      return e.status();
    }
  }

  private Request body() {
    Status status = matched();
    synchronized (this) {
      if (body == null) {
        ByteBuffer fields = ByteBuffer.wrap(headerBytes);
        if (status.bytes() < ObjectMessages.HEADER_BYTES
            || fields.getInt() != ObjectMessages.MARK) {
          throw new CollectiveMismatchException(
              "the message from rank " + status.source() + " holds numbers, not objects");
        }
        int tag = fields.getInt();
        bodyBytes = new byte[fields.getInt()];
        body = bodies.postReceive(Buffer.of(bodyBytes), team.worldRank(status.source()), tag);
      }
      return body;
    }
  }

  @Override
  public Status get() {
    body().await();
    synchronized (this) {
      if (!stored) {
        slots.decode(bodyBytes);
        stored = true;
      }
    }
    return matched();
  }

  @Override
  public void await() {
    get();
  }

  @Override
  public boolean test() {
    return await(Duration.ZERO);
  }

  @Override
  public boolean await(Duration limit) {
    try {
      if (!header.await(limit)) {
        return false;
      }
    } catch (MessageTruncatedException _) {
      // Decoding says so, in objects.
    }
    return body().await(limit);
  }

  @Override
  public CompletableFuture<Void> toCompletableFuture() {
    return header
        .toCompletableFuture()
        .handle((_, _) -> body())
        .thenCompose(Request::toCompletableFuture);
  }

  @Override
  public boolean cancel() {
    return header.cancel();
  }
}
