package dev.ucc.tests.progress;

import static dev.ucc.tests.progress.Waits.awaitFuture;
import static dev.ucc.tests.progress.Waits.get;
import static dev.ucc.tests.progress.Waits.reach;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.testing.Subprocess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Virtual threads wait in calls, and then cannot run because another computes on the only carrier.
 * The calls and deadlines of platform threads must not depend on them.
 */
class BusyCarriersTest {
  /** Rank 0 has the virtual threads. */
  static final class Program {
    private enum Waiter {
      RECEIVE,
      BARRIER,
      AWAIT,
      AWAIT_ANY
    }

    private static final Duration SHORT = Duration.ofMillis(20);

    public static void main(String[] args) {
      int rounds = Integer.parseInt(args[1]);
      Waits.job(args[0])
          .runLocal(
              2,
              world -> {
                for (int round = 0; round < rounds; round++) {
                  runRound(world, round);
                }
              });
    }

    private static void runRound(Team world, int round) {
      List<Waiter> waiters = List.of(Waiter.values());
      Waiter waiter = waiters.get(round % waiters.size());
      try (Team waiting = world.duplicate();
          Team second = world.duplicate();
          Team late = world.duplicate();
          Team lateFuture = world.duplicate()) {
        List<CompletableFuture<Void>> virtual = new ArrayList<>();
        AtomicBoolean computing = new AtomicBoolean(true);
        if (world.rank() == 0) {
          virtual.add(startVirtual(() -> waitIn(waiting, waiter)));
          // Rounds differ in how far the waiter gets: it may spin, yield or sleep.
          LockSupport.parkNanos(round % 3 * 5_000_000L);
          virtual.add(startVirtual(() -> compute(computing)));
        }
        try {
          get(startPlatform(() -> work(world, second, late, lateFuture)), "work beside " + waiter);
        } finally {
          computing.set(false);
        }
        if (world.rank() == 1) {
          answer(waiting, waiter);
        }
        virtual.forEach(thread -> get(thread, "a virtual thread"));
      }
    }

    private static void waitIn(Team team, Waiter waiter) {
      Buffer room = Buffer.of(new int[1]);
      switch (waiter) {
        case RECEIVE -> team.receive(room, 1, 0);
        case BARRIER -> team.barrier();
        case AWAIT -> team.post(Collective.barrier()).await();
        case AWAIT_ANY -> Request.awaitAny(team.postReceive(room, 1, 0));
      }
    }

    private static void answer(Team team, Waiter waiter) {
      switch (waiter) {
        case RECEIVE, AWAIT_ANY -> team.send(Buffer.of(new int[1]), 0, 0);
        case BARRIER, AWAIT -> team.barrier();
      }
    }

    private static void compute(AtomicBoolean computing) {
      while (computing.get()) {
        Thread.onSpinWait();
      }
    }

    /** Two threads call at once, since one may be queued for a lock behind a virtual thread. */
    private static void work(Team world, Team second, Team late, Team lateFuture) {
      CompletableFuture<Void> other = startPlatform(() -> sum(second));
      sum(world);
      other.join();
      awaitFuture(world.post(Collective.barrier()), "a future");
      if (world.rank() == 0) {
        Request posted = lateFuture.post(Collective.barrier().withTimeout(SHORT));
        assertThrows(CollectiveTimeoutException.class, () -> awaitFuture(posted, "a late call"));
        assertThrows(CollectiveTimeoutException.class, () -> late.monitoredBarrier(SHORT));
      }
      world.barrier();
    }

    private static void sum(Team team) {
      for (int i = 0; i < 10; i++) {
        assertEquals(3, team.allreduce(team.rank() + 1, ReduceOp.SUM));
      }
    }

    /** Returns once the thread has the carrier. */
    private static CompletableFuture<Void> startVirtual(Runnable task) {
      CountDownLatch started = new CountDownLatch(1);
      CompletableFuture<Void> thread =
          CompletableFuture.runAsync(
              () -> {
                started.countDown();
                task.run();
              },
              Thread.ofVirtual()::start);
      reach(started, "a virtual thread that waits in a call keeps its carrier");
      return thread;
    }

    private static CompletableFuture<Void> startPlatform(Runnable task) {
      return CompletableFuture.runAsync(task, Thread.ofPlatform().daemon()::start);
    }
  }

  private static void run(String transport, int rounds) throws Exception {
    List<String> command =
        Subprocess.java(
            List.of(
                "--enable-native-access=ALL-UNNAMED",
                "-Djdk.virtualThreadScheduler.parallelism=1",
                "-Djdk.virtualThreadScheduler.maxPoolSize=1"),
            Program.class,
            transport,
            Integer.toString(rounds));
    Subprocess.output(Subprocess.builder(command), Duration.ofSeconds(30 + rounds));
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void platformThreadsAndDeadlinesGoOn(String transport) throws Exception {
    run(transport, 4);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void platformThreadsAndDeadlinesGoOnWhereverTheWaiterStops(String transport) throws Exception {
    run(transport, 60);
  }
}
