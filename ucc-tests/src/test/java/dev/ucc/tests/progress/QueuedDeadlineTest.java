package dev.ucc.tests.progress;

import static dev.ucc.tests.progress.Waits.awaitFuture;
import static dev.ucc.tests.progress.Waits.reach;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A call's own deadline holds while it waits behind a call that has ten minutes. */
@Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QueuedDeadlineTest {
  private static final Duration SHORT = Duration.ofMillis(50);

  /** How the call with the short deadline is made. */
  enum Way {
    MONITORED_BARRIER,
    BLOCKING,
    PLAN,
    AWAITED,
    POLLED,
    FUTURE,
    AWAIT_ANY,
    AMID_MANY,
    WHILE_THE_FIRST_IS_AWAITED,
    TEAM_TIMEOUT,
    SPLIT,
    RECEIVE,
    SEND
  }

  @ParameterizedTest
  @EnumSource
  void onSharedMemory(Way way) {
    check("shm", way);
  }

  @ParameterizedTest
  @EnumSource(names = {"BLOCKING", "FUTURE", "SEND"})
  void onTcp(Way way) {
    check("tcp", way);
  }

  private static void check(String transport, Way way) {
    CountDownLatch ended = new CountDownLatch(1);
    Waits.job(transport)
        .runLocal(
            2,
            world -> {
              world.run(sum());
              if (world.rank() == 1) {
                reach(ended);
                return;
              }
              Request first = world.post(sum().withTimeout(Duration.ofMinutes(10)));
              long start = System.nanoTime();
              CollectiveTimeoutException timeout =
                  assertThrows(CollectiveTimeoutException.class, () -> call(way, world, first));
              assertTrue(System.nanoTime() - start >= SHORT.toNanos(), "it failed early");
              assertEquals(List.of(1), timeout.absentRanks(), timeout.getMessage());
              assertThrows(UccException.class, first::await);
              ended.countDown();
            });
  }

  private static Collective sum() {
    return Collective.allreduce(Buffer.of(new int[4]), ReduceOp.SUM);
  }

  private static void call(Way way, Team world, Request first) {
    Collective hurried = sum().withTimeout(SHORT);
    switch (way) {
      case MONITORED_BARRIER -> world.monitoredBarrier(SHORT);
      case BLOCKING -> world.run(hurried);
      case PLAN -> world.prepare(hurried).run();
      case AWAITED -> world.post(hurried).await();
      case POLLED -> {
        Request request = world.post(hurried);
        while (!request.test() && !Thread.currentThread().isInterrupted()) {
          LockSupport.parkNanos(1_000_000);
        }
      }
      case FUTURE -> awaitFuture(world.post(hurried), "the queued call");
      case AWAIT_ANY -> {
        Request request = world.post(hurried);
        Request.awaitAny(first, request);
        request.await();
      }
      case AMID_MANY -> {
        postMany(world);
        Request request = world.post(hurried);
        postMany(world);
        request.await();
      }
      case WHILE_THE_FIRST_IS_AWAITED -> {
        Request request = world.post(hurried);
        assertThrows(UccException.class, first::await);
        request.await();
      }
      case TEAM_TIMEOUT -> {
        world.setTimeout(SHORT);
        world.barrier();
      }
      case SPLIT -> {
        world.setTimeout(SHORT);
        world.split(0, 0).close();
      }
      case RECEIVE -> {
        world.postReceive(Buffer.of(new int[1]), 1, 0);
        world.setTimeout(SHORT);
        world.receive(Buffer.of(new int[1]), 1, 0);
      }
      case SEND -> {
        world.postSendSynchronous(Buffer.of(new int[1]), 1, 0);
        world.setTimeout(SHORT);
        world.sendSynchronous(Buffer.of(new int[1]), 1, 0);
      }
    }
  }

  private static void postMany(Team world) {
    for (int i = 0; i < 500; i++) {
      world.post(sum());
    }
  }
}
