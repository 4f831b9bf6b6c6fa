package dev.ucc;

import static dev.ucc.Nulls.given;

import dev.ucc.core.progress.AwaitAny;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A call that runs in the background. Leave its buffers alone until it is complete or has failed.
 * Any thread may use a request, and a failed one throws each time that it is asked.
 */
public interface Request {
  /** Returns whether the call is complete, without waiting. */
  boolean test();

  /**
   * Waits until the call is complete. An interrupt aborts the team, and stays set.
   *
   * @throws UccException if the call has failed
   */
  void await();

  /** As {@link #await()}, but returns false after the given time and leaves the call running. */
  boolean await(Duration limit);

  /**
   * Returns a future that completes with the call. Cancelling it does not stop the call. Its
   * dependants may block: they never run on a thread that progress or deadlines need.
   */
  CompletableFuture<Void> toCompletableFuture();

  /**
   * Puts a stream's later work after the call. This blocks only until the device has the call in
   * its queue, or until it is complete if it goes through the host. Still wait for the request
   * afterwards, to learn of a failure.
   */
  default void makeWait(DeviceStream stream) {
    await();
  }

  /**
   * Withdraws a receive that no message has matched yet. Waiting for it then throws {@link
   * java.util.concurrent.CancellationException}.
   *
   * @return false if it is too late, or this is any other call
   */
  default boolean cancel() {
    return false;
  }

  /**
   * For implementations that wrap another request: returns that one, if this is ready to end as
   * soon as that has. {@link #awaitAny} then waits for it, in place of this request's future.
   *
   * @return this request itself if there is no such other
   */
  default Request delegate() {
    return this;
  }

  /** As {@link #awaitAny(List)}. */
  static int awaitAny(Request... requests) {
    return awaitAny(Arrays.asList(given(requests, "awaitAny: the array")));
  }

  /**
   * Waits until one of the requests is complete or has failed, and returns the lowest index of such
   * a one. It does not throw the failure: ask that request. The requests may be of any teams, and
   * the others go on. An interrupt acts as in the first request's {@link #await()}.
   *
   * @throws IllegalArgumentException if there are none
   */
  static int awaitAny(List<? extends Request> requests) {
    Request[] all = given(requests, "awaitAny: the list").toArray(new Request[0]);
    if (all.length == 0) {
      throw new IllegalArgumentException("awaitAny: there are no requests; give at least one");
    }
    for (Request request : all) {
      given(request, "awaitAny: a request");
    }
    return AwaitAny.run(all);
  }

  /** Waits for all, even if some fail, and then throws the first failure. */
  static void awaitAll(Request... requests) {
    awaitAll(Arrays.asList(given(requests, "awaitAll: the array")));
  }

  /** Waits for all, even if some fail, and then throws the first failure. */
  static void awaitAll(Collection<? extends Request> requests) {
    for (Request request : given(requests, "awaitAll: the collection")) {
      given(request, "awaitAll: a request");
    }
    RuntimeException first = null;
    for (Request request : requests) {
      try {
        request.await();
      } catch (RuntimeException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
