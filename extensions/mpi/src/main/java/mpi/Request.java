package mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A call that runs in the background. Once a wait or test has reported its end, it is null, or
 * inactive if persistent. Waits and tests pass over such requests, and over null references.
 */
public class Request implements Freeable {
  static final Request NULL = new Request(null);

  /** The running call, and null if this request is null or inactive. */
  volatile @Nullable PostedCall flight;

  Request(@Nullable PostedCall flight) {
    this.flight = flight;
  }

  /** Returns whether this request has been freed or, unless it is persistent, completed. */
  public boolean isNull() {
    return flight == null;
  }

  /** Makes this request null. Its call goes on, and a message still arrives. */
  @Override
  public void free() throws MPIException {
    PostedCall running = flight;
    if (running != null) {
      MpiJob.check();
      flight = null;
      running.abandon();
    }
  }

  /** Withdraws a receive that nothing has matched. Wait for it, then ask its status. */
  public final void cancel() throws MPIException {
    MpiJob.check();
    PostedCall running = flight;
    if (running != null) {
      running.posted().cancel();
    } else if (isNull()) {
      throw MpiJob.raise(new MPIException(MPI.ERR_REQUEST, "cancel: the request is null"));
    }
  }

  /** Waits until the call is complete. */
  public final void waitFor() throws MPIException {
    MpiJob.check();
    complete("waitFor");
  }

  /** Waits until the call is complete, and returns its status. */
  public final Status waitStatus() throws MPIException {
    MpiJob.check();
    return complete("waitStatus");
  }

  /** Returns whether the call is complete. */
  public final boolean test() throws MPIException {
    return testStatus() != null;
  }

  /** Returns the call's status if it is complete, and else null. */
  public final @Nullable Status testStatus() throws MPIException {
    MpiJob.check();
    return isOver(this) ? complete("test") : null;
  }

  /** As {@link #testStatus}, but leaves the request active. */
  public final @Nullable Status getStatus() throws MPIException {
    MpiJob.check();
    PostedCall running = flight;
    if (running == null) {
      return Status.EMPTY;
    }
    return running.isOver() ? running.await("getStatus") : null;
  }

  /** Waits for all. If one fails, the error is {@link MPI#ERR_IN_STATUS}, with its cause. */
  public static void waitAll(Request[] requests) throws MPIException {
    waitAllStatus(requests);
  }

  /** As {@link #waitAll}, and returns each request's status. */
  public static Status[] waitAllStatus(Request[] requests) throws MPIException {
    check("waitAll", requests);
    return completeEach("waitAll", requests, IntStream.range(0, requests.length).toArray());
  }

  /** Completes all and returns true if all are ready, and else changes none. */
  public static boolean testAll(Request[] requests) throws MPIException {
    return testAllStatus(requests) != null;
  }

  /** As {@link #testAll}, and returns each request's status, or null. */
  public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
    check("testAll", requests);
    for (Request request : requests) {
      if (!isOver(request)) {
        return null;
      }
    }
    return completeEach("testAll", requests, IntStream.range(0, requests.length).toArray());
  }

  /** Waits for one, and returns its index, or {@link MPI#UNDEFINED} if none is active. */
  public static int waitAny(Request[] requests) throws MPIException {
    return waitAnyStatus(requests).getIndex();
  }

  /** As {@link #waitAny}, and returns a status with the index. */
  public static Status waitAnyStatus(Request[] requests) throws MPIException {
    check("waitAny", requests);
    int index = awaitOne("waitAny", requests);
    return index == MPI.UNDEFINED ? Status.EMPTY : requests[index].complete("waitAny").at(index);
  }

  /** Completes one that is ready and returns its index, or else {@link MPI#UNDEFINED}. */
  public static int testAny(Request[] requests) throws MPIException {
    Status status = testAnyStatus(requests);
    return status == null ? MPI.UNDEFINED : status.getIndex();
  }

  /** As {@link #testAny}, and returns a status with the index, or null if all still run. */
  public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
    check("testAny", requests);
    int[] active = active(requests);
    for (int index : active) {
      if (isOver(requests[index])) {
        return requests[index].complete("testAny").at(index);
      }
    }
    return active.length == 0 ? Status.EMPTY : null;
  }

  /** Waits for at least one, and returns the complete ones' indices, or null if none is active. */
  public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
    return indices(waitSomeStatus(requests));
  }

  /** As {@link #waitSome}, and returns statuses with the indices. */
  public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
    check("waitSome", requests);
    awaitOne("waitSome", requests);
    return completeSome("waitSome", requests);
  }

  /** As {@link #waitSome}, without waiting. */
  public static int @Nullable [] testSome(Request[] requests) throws MPIException {
    return indices(testSomeStatus(requests));
  }

  /** As {@link #waitSomeStatus}, without waiting. */
  public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
    check("testSome", requests);
    return completeSome("testSome", requests);
  }

  static void check(String call, Request[] requests) throws MPIException {
    MpiJob.check();
    if (requests == null) {
      throw MpiJob.raise(new MPIException(MPI.ERR_REQUEST, call + ": the array is null"));
    }
  }

  private Status complete(String call) throws MPIException {
    PostedCall running = flight;
    if (running == null) {
      return Status.EMPTY;
    }
    try {
      return running.await(call);
    } finally {
      flight = null;
    }
  }

  private static Status[] completeEach(String call, Request[] requests, int[] indices)
      throws MPIException {
    Status[] statuses = new Status[indices.length];
    MPIException failure = null;
    for (int i = 0; i < indices.length; i++) {
      Request request = requests[indices[i]];
      try {
        statuses[i] = (request == null ? Status.EMPTY : request.complete(call)).at(indices[i]);
      } catch (MPIException e) {
        if (failure == null) {
          String words = e.getMessage() + " (request " + indices[i] + ")";
          failure = new MPIException(MPI.ERR_IN_STATUS, words, e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
    return statuses;
  }

  private static Status @Nullable [] completeSome(String call, Request[] requests)
      throws MPIException {
    int[] active = active(requests);
    int[] ready = IntStream.of(active).filter(index -> isOver(requests[index])).toArray();
    return active.length == 0 ? null : completeEach(call, requests, ready);
  }

  /** Waits until an active request is over, and returns its index without completing it. */
  private static int awaitOne(String call, Request[] requests) throws MPIException {
    List<dev.ucc.Request> posted = new ArrayList<>();
    int[] indices = new int[requests.length];
    for (int index = 0; index < requests.length; index++) {
      PostedCall running = flightOf(requests[index]);
      if (running != null) {
        indices[posted.size()] = index;
        posted.add(running.posted());
      }
    }
    try {
      return posted.isEmpty() ? MPI.UNDEFINED : indices[dev.ucc.Request.awaitAny(posted)];
    } catch (RuntimeException e) {
      throw MpiJob.raise(Errors.describe(call, e));
    }
  }

  private static int[] active(Request[] requests) {
    return IntStream.range(0, requests.length).filter(i -> flightOf(requests[i]) != null).toArray();
  }

  private static boolean isOver(@Nullable Request request) {
    PostedCall running = flightOf(request);
    return running == null || running.isOver();
  }

  private static @Nullable PostedCall flightOf(@Nullable Request request) {
    return request == null ? null : request.flight;
  }

  private static int @Nullable [] indices(Status @Nullable [] statuses) {
    return statuses == null
        ? null
        : IntStream.range(0, statuses.length).map(i -> statuses[i].getIndex()).toArray();
  }
}
