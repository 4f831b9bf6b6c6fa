package mpi;

import dev.ucc.Pending;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A posted call, and the unpacking that is due once when it completes. Thread-safe. */
final class PostedCall {
  private final Comm comm;
  private final CommTeam traffic;
  private final dev.ucc.Request posted;
  private final @Nullable Pending<dev.ucc.Status> receive;
  private final long bytes;
  private final boolean fills;
  private @Nullable Region landing;

  private PostedCall(
      Comm comm,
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
    fills = landing != null;
  }

  /** Follows a send, or a collective that may fill the first bytes of a region. */
  static PostedCall of(
      Comm comm, CommTeam traffic, dev.ucc.Request posted, @Nullable Region filled, long bytes) {
    return new PostedCall(comm, traffic, posted, null, filled, bytes).enlist();
  }

  static PostedCall ofReceive(
      Comm comm, CommTeam traffic, Pending<dev.ucc.Status> receive, Region filled) {
    return new PostedCall(comm, traffic, receive, receive, filled, 0).enlist();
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

  /** Waits for the call, and raises its error if it has one. */
  Status await(String call) throws MPIException {
    try {
      return land();
    } catch (MPIException | RuntimeException e) {
      throw comm.raise(call, e);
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
    } catch (MPIException | RuntimeException unheard) {
      // MPI reports no error of a freed request. A failure of the team shows in its next call.
    }
  }

  private Status land() throws MPIException {
    try {
      if (receive == null) {
        posted.await();
        unpack(bytes);
        return Status.EMPTY;
      }
      return received(receive);
    } finally {
      traffic.remove(this);
    }
  }

  private Status received(Pending<dev.ucc.Status> pending) throws MPIException {
    try {
      dev.ucc.Status status = pending.get();
      unpack(status.bytes());
      return Status.of(status);
    } catch (CancellationException e) {
      return Status.CANCELLED;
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
