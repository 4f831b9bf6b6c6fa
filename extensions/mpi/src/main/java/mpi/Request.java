package mpi;

import dev.ucc.mpi.core.Completion;
import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiRequest;
import dev.ucc.mpi.core.PostedCall;
import dev.ucc.mpi.core.RepeatableCall;
import dev.ucc.mpi.core.Requests;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call that runs in the background. Once a wait or test has reported its end, it is null, or
 * inactive if persistent. Waits and tests pass over such requests, and over null references.
 */
public class Request extends MpiRequest implements Freeable {
  Request(@Nullable PostedCall flight) {
    super(flight, null);
  }

  Request(RepeatableCall transfer) {
    super(null, transfer);
  }

  /** Returns whether this request has been freed or, unless it is persistent, completed. */
  public boolean isNull() {
    return Requests.isNull(this);
  }

  /** Makes this request null. Its call goes on, and a message still arrives. */
  @Override
  public void free() throws MPIException {
    try {
      Requests.free(this);
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  /** Withdraws a receive that nothing has matched. Wait for it, then ask its status. */
  public final void cancel() throws MPIException {
    try {
      Requests.cancel(this);
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  /** Waits until the call is complete. */
  public final void waitFor() throws MPIException {
    one("waitFor", true);
  }

  /** Waits until the call is complete, and returns its status. */
  public final Status waitStatus() throws MPIException {
    return Objects.requireNonNull(one("waitStatus", true));
  }

  /** Returns whether the call is complete. */
  public final boolean test() throws MPIException {
    return testStatus() != null;
  }

  /** Returns the call's status if it is complete, and else null. */
  public final @Nullable Status testStatus() throws MPIException {
    return one("test", false);
  }

  /** As {@link #testStatus}, but leaves the request active. */
  public final @Nullable Status getStatus() throws MPIException {
    try {
      return Status.of(Requests.peek("getStatus", this));
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  /** Waits for all. If one fails, the error is {@link MPI#ERR_IN_STATUS}, with its cause. */
  public static void waitAll(Request[] requests) throws MPIException {
    waitAllStatus(requests);
  }

  /** As {@link #waitAll}, and returns each request's status. */
  public static Status[] waitAllStatus(Request[] requests) throws MPIException {
    return Objects.requireNonNull(all("waitAll", requests, true));
  }

  /** Completes all and returns true if all are ready, and else changes none. */
  public static boolean testAll(Request[] requests) throws MPIException {
    return testAllStatus(requests) != null;
  }

  /** As {@link #testAll}, and returns each request's status, or null. */
  public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
    return all("testAll", requests, false);
  }

  /** Waits for one, and returns its index, or {@link MPI#UNDEFINED} if none is active. */
  public static int waitAny(Request[] requests) throws MPIException {
    return waitAnyStatus(requests).getIndex();
  }

  /** As {@link #waitAny}, and returns a status with the index. */
  public static Status waitAnyStatus(Request[] requests) throws MPIException {
    return Objects.requireNonNull(any("waitAny", requests, true));
  }

  /** Completes one that is ready and returns its index, or else {@link MPI#UNDEFINED}. */
  public static int testAny(Request[] requests) throws MPIException {
    Status status = testAnyStatus(requests);
    return status == null ? MPI.UNDEFINED : status.getIndex();
  }

  /** As {@link #testAny}, and returns a status with the index, or null if all still run. */
  public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
    return any("testAny", requests, false);
  }

  /** Waits for at least one, and returns the complete ones' indices, or null if none is active. */
  public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
    return indices(waitSomeStatus(requests));
  }

  /** As {@link #waitSome}, and returns statuses with the indices. */
  public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
    return some("waitSome", requests, true);
  }

  /** As {@link #waitSome}, without waiting. */
  public static int @Nullable [] testSome(Request[] requests) throws MPIException {
    return indices(testSomeStatus(requests));
  }

  /** As {@link #waitSomeStatus}, without waiting. */
  public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
    return some("testSome", requests, false);
  }

  private @Nullable Status one(String call, boolean waits) throws MPIException {
    try {
      return Status.of(Requests.one(call, this, waits));
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  private static Status @Nullable [] all(String call, Request[] requests, boolean waits)
      throws MPIException {
    try {
      return statuses(Requests.all(call, requests, waits));
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  private static @Nullable Status any(String call, Request[] requests, boolean waits)
      throws MPIException {
    try {
      return Status.of(Requests.any(call, requests, waits));
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  private static Status @Nullable [] some(String call, Request[] requests, boolean waits)
      throws MPIException {
    try {
      return statuses(Requests.some(call, requests, waits));
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  private static Status @Nullable [] statuses(@Nullable List<Completion> ends) {
    if (ends == null) {
      return null;
    }
    Status[] statuses = new Status[ends.size()];
    for (int i = 0; i < statuses.length; i++) {
      statuses[i] = new Status(ends.get(i));
    }
    return statuses;
  }

  private static int @Nullable [] indices(Status @Nullable [] statuses) {
    return statuses == null ? null : Stream.of(statuses).mapToInt(Status::getIndex).toArray();
  }
}
