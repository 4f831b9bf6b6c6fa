package dev.ucc.mpi.core;

import dev.ucc.Pending;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A posted call, and the unpacking that is due once when it completes. Thread-safe. */
public final class PostedCall {
  private final MpiCommunicator<?> comm;
  private final CommTeam traffic;
  private final dev.ucc.Request posted;
  private final @Nullable Pending<dev.ucc.Status> receive;
  private final long bytes;
  private final boolean fills;
  private @Nullable Region landing;
  private Completion outcome = Completion.EMPTY;
  private volatile boolean buffered;

  private PostedCall(
      MpiCommunicator<?> comm,
      CommTeam traffic,
      dev.ucc.Request posted,
      @Nullable Pending<dev.ucc.Status> receive,
      @Nullable Region landing,
      long bytes) {
    this.comm = comm;
    this.traffic = traffic;
    this.posted = posted;
    this.receive = receive;
    this.landing = landing;
    this.bytes = bytes;
    fills = landing != null || receive != null;
  }

  /** Follows a send, or a collective that may fill the first bytes of a region. */
  static PostedCall of(
      MpiCommunicator<?> comm,
      CommTeam traffic,
      dev.ucc.Request posted,
      @Nullable Region filled,
      long bytes) {
    return new PostedCall(comm, traffic, posted, null, filled, bytes).enlist();
  }

  static PostedCall ofReceive(
      MpiCommunicator<?> comm,
      CommTeam traffic,
      Pending<dev.ucc.Status> receive,
      @Nullable Region filled) {
    return new PostedCall(comm, traffic, receive, receive, filled, 0).enlist();
  }

  /** Follows the send of a copy in the background, and returns a call that is over. */
  static PostedCall buffered(MpiCommunicator<?> comm, CommTeam traffic, dev.ucc.Request posted) {
    of(comm, traffic, posted, null, 0).buffered = true;
    return ended(comm, Completion.EMPTY);
  }

  /** Returns a call that has ended already. */
  public static PostedCall ended(MpiCommunicator<?> comm, Completion outcome) {
    PostedCall call = new PostedCall(comm, comm.traffic(), new Ended(), null, null, 0);
    call.outcome = outcome;
    return call;
  }

  boolean isBuffered() {
    return buffered;
  }

  dev.ucc.Request posted() {
    return posted;
  }

  boolean isReceive() {
    return receive != null;
  }

  /** Returns whether {@link #await} would return or throw at once. */
  boolean isOver() {
    try {
      return posted.test();
    } catch (RuntimeException failed) {
      return true;
    }
  }

  /** Waits for the call, and throws its error if the handler has returned. */
  Completion await(String call) {
    try {
      return land();
    } catch (RuntimeException e) {
      throw comm.handle(call, e);
    }
  }

  /** Says that nobody will wait, so that a call that fills a buffer must finish by itself. */
  void abandon() {
    if (fills) {
      var _ = posted.toCompletableFuture().whenComplete((_, _) -> landQuietly());
    }
  }

  private PostedCall enlist() {
    traffic.add(this);
    return this;
  }

  private void landQuietly() {
    try {
      land();
    } catch (RuntimeException unheard) {
      // MPI reports no error of a freed request. A failure of the team shows in its next call.
    }
  }

  private Completion land() {
    try {
      if (receive == null) {
        posted.await();
        unpack(bytes);
        return outcome;
      }
      return received(receive);
    } finally {
      traffic.remove(this);
    }
  }

  private Completion received(Pending<dev.ucc.Status> pending) {
    try {
      dev.ucc.Status status = pending.get();
      unpack(status.bytes());
      return Completion.of(status);
    } catch (CancellationException e) {
      return Completion.CANCELLED;
    } catch (RuntimeException e) {
      throw MessageCall.failure(e, takeLanding());
    }
  }

  private synchronized void unpack(long filled) {
    Region region = takeLanding();
    if (region != null) {
      region.unpack(filled);
    }
  }

  private synchronized @Nullable Region takeLanding() {
    Region region = landing;
    landing = null;
    return region;
  }
}
