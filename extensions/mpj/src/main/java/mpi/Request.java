package mpi;

import dev.ucc.Team;
import dev.ucc.mpi.core.Completion;
import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiRequest;
import dev.ucc.mpi.core.PostedCall;
import dev.ucc.mpi.core.RepeatableCall;
import dev.ucc.mpi.core.Requests;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call that runs in the background. Once a wait or test has reported its end, it is null, or
 * inactive if persistent. The calls on arrays pass over such requests, and over null references.
 */
public class Request extends MpiRequest {
  private final @Nullable Datatype received;

  /** What it ended with, which MPJ Express gives again to a program that asks again. */
  private volatile @Nullable Status last;

  Request(
      @Nullable PostedCall flight, @Nullable RepeatableCall transfer, @Nullable Datatype received) {
    super(flight, transfer);
    this.received = received;
  }

  /** Waits until the call is complete, and returns its status. */
  public Status Wait() {
    return Objects.requireNonNull(one("Wait", true));
  }

  /** Returns the call's status if it is complete, and else null. */
  public @Nullable Status Test() {
    return one("Test", false);
  }

  private @Nullable Status one(String call, boolean waits) {
    Status earlier = last;
    if (earlier != null && Requests.isNull(this)) {
      return earlier;
    }
    try {
      Completion end = Requests.one(call, this, waits);
      return end == null ? null : status(this, end);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  private static Status status(@Nullable Request request, Completion end) {
    Status status = new Status(end, request == null ? null : request.received);
    if (request != null && end.source() != Team.ANY_SOURCE) {
      request.last = status;
    }
    return status;
  }

  /** Returns whether this request has been freed or, unless it is persistent, completed. */
  public boolean Is_null() {
    return Requests.isNull(this);
  }

  /** Withdraws a receive that nothing has matched. Wait for it, then ask its status. */
  public void Cancel() {
    MPIException.run(() -> Requests.cancel(this));
  }

  /** Makes this request null. Its call goes on, and a message still arrives. */
  public void Free() {
    MPIException.run(() -> Requests.free(this));
  }

  /**
   * Waits for one, and returns its status, whose index is {@link MPI#UNDEFINED} if none is active.
   */
  public static Status Waitany(Request[] requests) {
    return Objects.requireNonNull(any("Waitany", requests, true));
  }

  /** As {@link #Waitany}, but returns null if all still run. */
  public static @Nullable Status Testany(Request[] requests) {
    return any("Testany", requests, false);
  }

  private static @Nullable Status any(String call, Request[] requests, boolean waits) {
    Completion end = MPIException.from(() -> Requests.any(call, requests, waits));
    return end == null ? null : status(end.index() < 0 ? null : requests[end.index()], end);
  }

  /** Waits for all, and returns each one's status. */
  public static Status[] Waitall(Request[] requests) {
    try {
      return Objects.requireNonNull(statuses(requests, Requests.all("Waitall", requests, true)));
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  /** As {@link #Waitall}, but returns null and changes none unless all are ready. */
  public static Status @Nullable [] Testall(Request[] requests) {
    return statuses(requests, MPIException.from(() -> Requests.all("Testall", requests, false)));
  }

  /** Waits for at least one, and returns the complete ones' statuses, or null if none is active. */
  public static Status @Nullable [] Waitsome(Request[] requests) {
    return statuses(requests, MPIException.from(() -> Requests.some("Waitsome", requests, true)));
  }

  /** As {@link #Waitsome}, without waiting. */
  public static Status @Nullable [] Testsome(Request[] requests) {
    return statuses(requests, MPIException.from(() -> Requests.some("Testsome", requests, false)));
  }

  private static Status @Nullable [] statuses(Request[] requests, @Nullable List<Completion> ends) {
    if (ends == null) {
      return null;
    }
    Status[] statuses = new Status[ends.size()];
    for (int i = 0; i < statuses.length; i++) {
      statuses[i] = status(requests[ends.get(i).index()], ends.get(i));
    }
    return statuses;
  }
}
