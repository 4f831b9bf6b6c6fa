package dev.ucc.tests.random;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.MessageTruncatedException;
import dev.ucc.Request;
import dev.ucc.Team;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The posted calls that one thread has yet to wait for and check, on any of its teams. */
final class Outstanding {
  private record Call(Team team, String place, Request request, Runnable check) {}

  private final Program program;
  private final List<Call> calls = new ArrayList<>();

  Outstanding(Program program) {
    this.program = program;
  }

  void add(Team team, String place, Request request, Runnable check) {
    calls.add(new Call(team, place, request, check));
  }

  /** Finishes a random number of the calls, often none. */
  void finishSome(SplittableRandom random) {
    while (!calls.isEmpty() && random.nextInt(calls.size() + 4) > 3) {
      int index = random.nextInt(calls.size());
      if (random.nextInt(3) == 0) {
        List<Request> requests = calls.stream().map(Call::request).toList();
        index = Request.awaitAny(requests);
        Call call = calls.get(index);
        program.at(call.place, () -> assertTrue(hasEnded(call.request), "awaitAny chose it early"));
      }
      finish(calls.remove(index), random);
    }
  }

  void finishAll(Team team, SplittableRandom random) {
    List<Call> own = new ArrayList<>(calls.stream().filter(c -> c.team.equals(team)).toList());
    calls.removeIf(call -> call.team.equals(team));
    while (!own.isEmpty()) {
      finish(own.remove(random.nextInt(own.size())), random);
    }
  }

  private void finish(Call call, SplittableRandom random) {
    program.at(
        call.place,
        () -> {
          await(call.request, random);
          call.check.run();
        });
  }

  /** Waits in a random way. A truncation counts as an end, which the caller then checks. */
  static void await(Request request, SplittableRandom random) {
    long start = System.nanoTime();
    try {
      switch (random.nextInt(6)) {
        case 0 -> {
          while (!request.test()) {
            yieldWithin(start);
          }
        }
        case 1 -> {
          while (!request.await(Duration.ofNanos(200_000))) {
            yieldWithin(start);
          }
        }
        case 2 -> get(request.toCompletableFuture());
        case 3 -> get(request.toCompletableFuture().thenRun(() -> assertTrue(request.test())));
        case 4 -> Request.awaitAll(request);
        default -> request.await();
      }
    } catch (MessageTruncatedException _) {
      // The request throws it again when it is asked for its status.
    }
    assertTrue(hasEnded(request), "the wait returned early");
  }

  /** For a loop that polls: lets other threads run, and fails once it has taken too long. */
  @SuppressWarnings("ThreadPriorityCheck") // A virtual thread must give up its carrier.
  static void yieldWithin(long startNanos) {
    assertTrue(System.nanoTime() - startNanos < Program.PATIENCE.toNanos(), "polled in vain");
    Thread.yield();
  }

  private static boolean hasEnded(Request request) {
    try {
      return request.test();
    } catch (MessageTruncatedException _) {
      return true;
    }
  }

  private static void get(CompletableFuture<Void> future) {
    try {
      future.get(Program.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof MessageTruncatedException)) {
        throw new AssertionError("the future failed: " + e.getCause(), e);
      }
    } catch (TimeoutException e) {
      throw new AssertionError("the future did not complete", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted", e);
    }
  }
}
