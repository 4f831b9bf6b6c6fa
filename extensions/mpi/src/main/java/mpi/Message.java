package mpi;

import dev.ucc.Received;
import dev.ucc.mpi.core.Probes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has taken, so that no other thread can receive it. */
public final class Message {
  private record Taken(Comm comm, Received<byte[]> message) {}

  private @Nullable Taken taken;

  /** Creates a null message, for a probe to fill. */
  public Message() {}

  /** Returns whether it holds no message. */
  public boolean isNull() {
    return taken == null;
  }

  /** Returns whether the probe's source was {@link MPI#PROC_NULL}. */
  public boolean isNoProc() {
    return taken != null && taken.message().source() == MPI.PROC_NULL;
  }

  /** Waits for a matching message, and takes it. */
  public Status mProbe(int source, int tag, Comm comm) throws MPIException {
    return Objects.requireNonNull(keep(comm, Probes.take(comm, "mProbe", source, tag, true)));
  }

  /** As {@link #mProbe}, but returns null if none has come. */
  public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
    return keep(comm, Probes.take(comm, "imProbe", source, tag, false));
  }

  private @Nullable Status keep(Comm comm, @Nullable Received<byte[]> message) {
    if (message == null) {
      return null;
    }
    taken = new Taken(comm, message);
    return new Status(Probes.describe(message));
  }

  /** Puts the message in a buffer, and makes this null. */
  public Status mRecv(Object buf, int count, Datatype type) throws MPIException {
    Taken held = release("mRecv");
    return new Status(Probes.deliver(held.comm(), "mRecv", held.message(), buf, count, type));
  }

  /** As {@link #mRecv}, with a request that is complete. */
  public Request imRecv(Object buf, int count, Datatype type) throws MPIException {
    Taken held = release("imRecv");
    return held.comm()
        .ended("imRecv", Probes.deliver(held.comm(), "imRecv", held.message(), buf, count, type));
  }

  private Taken release(String call) throws MPIException {
    Taken held = taken;
    if (held == null) {
      throw Raise.error(MPI.ERR_REQUEST, call + ": the message is null; probe for one first");
    }
    taken = null;
    return held;
  }
}
