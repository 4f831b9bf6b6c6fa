package dev.ucc.mpi.core;

import dev.ucc.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Starts, tests and waits for requests. Those that are null or inactive, and null references, are
 * passed over. What is thrown has been through a handler.
 */
public final class Requests {
  private Requests() {}

  /** Returns whether it has been freed or, unless it is persistent, completed. */
  public static boolean isNull(MpiRequest request) {
    return request.flight == null && request.transfer == null;
  }

  /** Makes a request null. Its call goes on, and a message still arrives. */
  public static void free(MpiRequest request) {
    PostedCall running = request.flight;
    if (running != null) {
      MpiJob.check();
      request.flight = null;
      running.abandon();
    }
    request.transfer = null;
  }

  public static void cancel(MpiRequest request) {
    MpiJob.check();
    PostedCall running = request.flight;
    if (running != null) {
      running.posted().cancel();
    } else if (isNull(request)) {
      throw refuse("cancel: the request is null");
    }
  }

  /** Starts a persistent request, which must be inactive. */
  public static void start(@Nullable MpiRequest request) {
    MpiJob.check();
    RepeatableCall described = request == null ? null : request.transfer;
    if (request == null || described == null) {
      throw refuse("start: the request is null, or has been freed");
    }
    try {
      if (request.flight != null) {
        throw new MpiError(MpiError.ERR_REQUEST, "the request is still active; wait for it first");
      }
      request.flight = described.start();
    } catch (RuntimeException e) {
      throw described.handle(e);
    }
  }

  public static void startAll(MpiRequest[] requests) {
    check("startAll", requests);
    for (MpiRequest request : requests) {
      start(request);
    }
  }

  /**
   * Completes a request.
   *
   * @param waits whether to wait; if not, the result is null while it runs
   */
  public static @Nullable Completion one(String call, MpiRequest request, boolean waits) {
    MpiJob.check();
    return (waits || isOver(request)) ? complete(call, request) : null;
  }

  /** Tests a request, and leaves it active. */
  public static @Nullable Completion peek(String call, MpiRequest request) {
    MpiJob.check();
    PostedCall running = request.flight;
    if (running == null) {
      return Completion.EMPTY;
    }
    return running.isOver() ? running.await(call) : null;
  }

  /** Completes all, or without waiting none unless all are ready. */
  public static @Nullable List<Completion> all(String call, MpiRequest[] requests, boolean waits) {
    check(call, requests);
    for (int i = 0; !waits && i < requests.length; i++) {
      if (!isOver(requests[i])) {
        return null;
      }
    }
    return completeEach(call, requests, IntStream.range(0, requests.length).toArray());
  }

  /** Completes one. The result has no index if none is active, and is null if all still run. */
  public static @Nullable Completion any(String call, MpiRequest[] requests, boolean waits) {
    check(call, requests);
    if (waits) {
      awaitOne(call, requests);
    }
    int[] active = active(requests);
    for (int index : active) {
      if (isOver(requests[index])) {
        return complete(call, requests[index]).at(index);
      }
    }
    return active.length == 0 ? Completion.EMPTY : null;
  }

  /** Completes those that are ready, or returns null if none is active. */
  public static @Nullable List<Completion> some(String call, MpiRequest[] requests, boolean waits) {
    check(call, requests);
    if (waits) {
      awaitOne(call, requests);
    }
    int[] active = active(requests);
    int[] ready = IntStream.of(active).filter(index -> isOver(requests[index])).toArray();
    return active.length == 0 ? null : completeEach(call, requests, ready);
  }

  private static MpiError refuse(String problem) {
    return MpiJob.raise(new MpiError(MpiError.ERR_REQUEST, problem));
  }

  private static void check(String call, MpiRequest[] requests) {
    MpiJob.check();
    if (requests == null) {
      throw refuse(call + ": the array is null");
    }
  }

  private static Completion complete(String call, @Nullable MpiRequest request) {
    PostedCall running = flightOf(request);
    if (request == null || running == null) {
      return Completion.EMPTY;
    }
    try {
      return running.await(call);
    } finally {
      request.flight = null;
    }
  }

  private static List<Completion> completeEach(String call, MpiRequest[] requests, int[] indices) {
    List<Completion> ends = new ArrayList<>(indices.length);
    MpiError failure = null;
    for (int index : indices) {
      try {
        ends.add(complete(call, requests[index]).at(index));
      } catch (MpiError e) {
        if (failure == null) {
          failure =
              new MpiError(MpiError.ERR_IN_STATUS, e.getMessage() + " (request " + index + ")", e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
    return ends;
  }

  /** Waits until an active request is over, if there is one. */
  private static void awaitOne(String call, MpiRequest[] requests) {
    List<Request> posted = new ArrayList<>();
    for (MpiRequest request : requests) {
      PostedCall running = flightOf(request);
      if (running != null) {
        posted.add(running.posted());
      }
    }
    try {
      if (!posted.isEmpty()) {
        Request.awaitAny(posted);
      }
    } catch (RuntimeException e) {
      throw MpiJob.raise(Errors.describe(call, e));
    }
  }

  private static int[] active(MpiRequest[] requests) {
    return IntStream.range(0, requests.length).filter(i -> flightOf(requests[i]) != null).toArray();
  }

  private static boolean isOver(@Nullable MpiRequest request) {
    PostedCall running = flightOf(request);
    return running == null || running.isOver();
  }

  private static @Nullable PostedCall flightOf(@Nullable MpiRequest request) {
    return request == null ? null : request.flight;
  }
}
