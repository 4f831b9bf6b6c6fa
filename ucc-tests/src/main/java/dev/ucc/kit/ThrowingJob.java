package dev.ucc.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.ucc.Buffer;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.kit.ThrowingTransport.Fault;
import dev.ucc.kit.ThrowingTransport.Point;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Two ranks exchange numbered messages and sums while the transport throws on one of them. Each
 * call must give the right result, or else a {@link UccException} without waiting for its deadline.
 * Afterwards a future must still complete, and the job must close.
 */
final class ThrowingJob {
  /** Which thread calls the transport, and so meets the fault. */
  enum Driver {
    /** The rank's own, in blocking calls. */
    CALLER,
    /** The context's, since the rank waits for futures alone. */
    BACKGROUND
  }

  private static final List<Integer> MESSAGE_COUNTS = List.of(3, 15_000, 15_000, 3, 70_000, 3);
  private static final List<Integer> SUM_COUNTS = List.of(5, 70_000);

  private final Subject subject;
  private final Fault fault;
  private final Driver driver;
  private final Duration provocation;
  private final ThrowingTransport transport;
  private final ThreadBarrier meeting = new ThreadBarrier(2);
  private final Map<Integer, Team> worlds = new ConcurrentHashMap<>();

  private ThrowingJob(Subject subject, Fault fault, Driver driver, Duration provocation) {
    this.subject = subject;
    this.fault = fault;
    this.driver = driver;
    this.provocation = provocation;
    transport = new ThrowingTransport(subject.provider(), fault);
  }

  /**
   * Runs the job, and returns whether the core came to the call that throws.
   *
   * @param provocation how long to try for a sleep, a wakeup or a task, which may never come
   */
  static boolean run(Subject subject, Fault fault, Driver driver, Duration provocation) {
    ThrowingJob job = new ThrowingJob(subject, fault, driver, provocation);
    try {
      assertTimeoutPreemptively(
          subject.patience().multipliedBy(2),
          () -> subject.job(job.transport).runLocal(2, job::runRank),
          "a call or the closing hangs");
    } catch (RuntimeException | LinkageError | OutOfMemoryError | AssertionError e) {
      throw new AssertionError(fault + " with the driver " + driver + ": " + e, e);
    }
    return job.transport.hasThrown();
  }

  private void runRank(Team world) {
    worlds.put(world.rank(), world);
    Team alone = world.subteam(world.rank());
    if (!fault.point().isSetup()) {
      Buffer none = Buffer.of(new byte[0]);
      world.sendReceive(none, 1 - world.rank(), 0, none, 1 - world.rank(), 0);
      SUM_COUNTS.forEach(count -> SampleSum.sum(subject, world, count));
    }
    meeting.meet();
    transport.arm();
    meeting.meet();
    exchange(world);
    if (world.rank() != fault.rank()) {
      provoke();
    }
    SUM_COUNTS.forEach(count -> sum(world, count));
    meeting.meet(); // So a rank cannot learn of the failure from its peer's closing.
    assertDeadlineFailsAFuture(alone);
  }

  /** All messages have one tag and are under way together, so a lost one shows in the next. */
  private void exchange(Team world) {
    int peer = 1 - world.rank();
    List<Request> sends = new ArrayList<>();
    for (int number = 0; number < MESSAGE_COUNTS.size(); number++) {
      Buffer message = Buffer.of(message(number));
      succeeds(() -> sends.add(world.postSend(message, peer, 1)));
    }
    for (int number = 0; number < MESSAGE_COUNTS.size(); number++) {
      int[] room = new int[MESSAGE_COUNTS.get(number)];
      Runnable receive =
          driver == Driver.CALLER
              ? () -> world.receive(Buffer.of(room), peer, 1)
              : () -> awaitFuture(world.postReceive(Buffer.of(room), peer, 1));
      if (succeeds(receive)) {
        assertArrayEquals(message(number), room, "message " + number);
      }
    }
    for (Request send : sends) {
      succeeds(driver == Driver.CALLER ? send::await : () -> awaitFuture(send));
    }
  }

  private static int[] message(int number) {
    int[] values = new int[MESSAGE_COUNTS.get(number)];
    Arrays.setAll(values, i -> (number + 1) * 1_000_000 + i);
    return values;
  }

  private void sum(Team world, int count) {
    try (SampleSum probe = new SampleSum(subject, world, count, 1)) {
      if (succeeds(
          driver == Driver.CALLER
              ? () -> world.run(probe.call())
              : () -> awaitFuture(probe.post()))) {
        probe.assertSummed();
      }
    }
  }

  /** Brings the core to the methods that busy ranks do not need. The faulty rank is in a sum. */
  private void provoke() {
    Team faulty = Objects.requireNonNull(worlds.get(fault.rank()));
    if (fault.point() == Point.CONTEXT_SLEEP) {
      repeatUntil(transport::hasThrown, () -> {});
    } else if (fault.point() == Point.CONTEXT_WAKEUP) {
      Buffer none = Buffer.of(new byte[0]);
      Runnable call = () -> faulty.sendReceive(none, faulty.rank(), 2, none, faulty.rank(), 2);
      repeatUntil(transport::hasThrown, () -> succeeds(call));
    } else if (fault.point() == Point.TASK_ABANDON) {
      repeatUntil(transport::hasStartedTask, () -> {});
      faulty.abort("the kit says stop");
    }
  }

  private void repeatUntil(BooleanSupplier done, Runnable step) {
    long start = System.nanoTime();
    while (!done.getAsBoolean()
        && System.nanoTime() - start < provocation.toNanos()
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(5_000_000);
      step.run();
    }
  }

  /** Only a background thread that lives, or a context that has failed, can end this wait. */
  private void assertDeadlineFailsAFuture(Team alone) {
    assertThrows(
        UccException.class,
        () -> {
          alone.setTimeout(Duration.ofMillis(10));
          awaitFuture(alone.postReceive(Buffer.of(new int[1]), 0, 0));
        },
        "a future after the fault");
  }

  private static boolean succeeds(Runnable call) {
    try {
      call.run();
      return true;
    } catch (CollectiveTimeoutException e) {
      throw new AssertionError("a call hung until its deadline: " + e.getMessage(), e);
    } catch (UccException _) {
      return false;
    }
  }

  /** Waits on a derived stage, so that this thread does none of the library's work. */
  private void awaitFuture(Request request) {
    try {
      request
          .toCompletableFuture()
          .thenRun(() -> {})
          .get(subject.patience().toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UccException failure) {
        throw failure;
      }
      throw new AssertionError("a future failed with " + e.getCause(), e);
    } catch (TimeoutException e) {
      throw new AssertionError("a future hangs", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted while waiting for a future", e);
    }
  }
}
