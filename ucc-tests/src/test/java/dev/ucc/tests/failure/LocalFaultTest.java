package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertSays;
import static dev.ucc.tests.failure.Checks.onRanks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.tests.soak.Layout;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

/** What one rank does to itself: interrupts, aborts, closed arenas and operators that throw. */
class LocalFaultTest {
  private static final int LARGE = 400_000;

  @TestFactory
  Stream<DynamicTest> faults() {
    return new Cases()
        .addForEachLayout("interrupt", layout -> interrupt(layout, Thread.ofPlatform()))
        .addForEachLayout("virtual interrupt", layout -> interrupt(layout, Thread.ofVirtual()))
        .addForEachLayout("abort", LocalFaultTest::abort)
        .addForEachLayout("abort of a team just made", LocalFaultTest::earlyAbort)
        .addForEachLayout("buffers are let go", LocalFaultTest::buffersAreLetGo)
        .addForEachLayout("closed arena", LocalFaultTest::closedArena)
        .addForEachLayout("operator that throws", LocalFaultTest::operatorThrows)
        .add("an interrupt does not cost shm", LocalFaultTest::interruptSparesSharedMemory)
        .tests();
  }

  private static void interrupt(Layout layout, Thread.Builder kind) {
    onRanks(
        layout,
        world -> {
          world.barrier();
          Executable receive = () -> world.receive(Buffer.of(new int[1]), Team.ANY_SOURCE, 0);
          FutureTask<Boolean> waiting =
              new FutureTask<>(
                  () -> {
                    assertSays(
                        assertThrows(UccException.class, receive),
                        "rank 1 (",
                        "was interrupted in");
                    return Thread.interrupted();
                  });
          Thread waiter =
              world.rank() == 1 ? kind.start(waiting) : Thread.ofPlatform().start(waiting);
          if (world.rank() == 1) {
            Thread.sleep(200);
            waiter.interrupt();
          }
          assertEquals(world.rank() == 1, waiting.get());
        });
  }

  /** Rank 0 is aborted from another thread, 1 and 2 wait, and 3 calls only afterwards. */
  private static void abort(Layout layout) {
    CountDownLatch failed = new CountDownLatch(3);
    CyclicBarrier duplicated = new CyclicBarrier(4);
    onRanks(
        layout,
        world -> {
          Team other = world.duplicate();
          duplicated.await(); // A slow rank's earlier call would have only a moment to end.
          if (world.rank() == 0) {
            CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
                .execute(() -> world.abort("the loss is NaN"));
          } else if (world.rank() == 3) {
            failed.await();
          }
          assertSays(
              assertThrows(UccException.class, world::barrier),
              "rank 0 (",
              "aborted the team: the loss is NaN");
          failed.countDown();
          assertEquals(4, other.allreduce(1, ReduceOp.SUM));
        });
  }

  private static void earlyAbort(Layout layout) {
    onRanks(
        layout,
        world -> {
          if (world.rank() == 0) {
            world.subteam(0, 2).abort("too soon");
            world.abort("later"); // Rank 2 hears of the two in this order.
          }
          assertSays(assertThrows(UccException.class, world::barrier), "later");
          if (world.rank() == 2) {
            Team pair = world.subteam(0, 2);
            assertSays(assertThrows(UccException.class, () -> pair.tryProbe(0, 0)), "too soon");
          }
        });
  }

  private static void buffersAreLetGo(Layout layout) {
    onRanks(
        layout,
        world -> {
          Team other = world.duplicate();
          world.barrier();
          int[] data = new int[LARGE];
          Arrays.fill(data, 1);
          Executable calls =
              () -> {
                while (true) {
                  Request request = world.post(Collective.allreduce(Buffer.of(data), ReduceOp.SUM));
                  if (world.rank() == 0) {
                    world.abort("enough");
                  }
                  request.await();
                }
              };
          assertSays(assertThrows(UccException.class, calls), "enough");
          Arrays.fill(data, -1);
          other.alltoall(Buffer.of(new int[LARGE]), Buffer.of(new int[LARGE]));
          other.barrier();
          assertTrue(Arrays.stream(data).allMatch(value -> value == -1));
        });
  }

  private static void closedArena(Layout layout) {
    CountDownLatch closed = new CountDownLatch(1);
    onRanks(
        layout,
        world -> {
          Team other = world.duplicate();
          Executable call = () -> world.allreduce(Buffer.of(new int[LARGE]), ReduceOp.SUM);
          if (world.rank() == 2) {
            try (Arena arena = Arena.ofShared()) {
              Buffer buffer = Buffer.of(arena.allocate(4L * LARGE), DataType.INT32);
              call = world.post(Collective.allreduce(buffer, ReduceOp.SUM))::await;
            }
            closed.countDown();
          }
          closed.await();
          assertSays(assertThrows(UccException.class, call), "rank 2 (", "failed in allreduce #");
          assertEquals(4, other.allreduce(1, ReduceOp.SUM));
        });
  }

  private static void operatorThrows(Layout layout) {
    onRanks(
        layout,
        world -> {
          ReduceOp op =
              ReduceOp.of(
                  "fragile",
                  true,
                  (_, _) -> {
                    if (world.rank() == 2) {
                      throw new ArithmeticException("overflow");
                    }
                  });
          UccException thrown =
              assertThrows(
                  UccException.class,
                  () -> {
                    world.allreduce(Buffer.of(new int[LARGE]), op);
                    world.barrier();
                  });
          assertSays(thrown, "rank 2 (", "ArithmeticException: overflow");
          assertEquals(world.rank() == 2, thrown.getCause() instanceof ArithmeticException);
        });
  }

  private static void interruptSparesSharedMemory() {
    onRanks(
        Ucc.builder(),
        2,
        world -> {
          Thread.currentThread().interrupt();
          Request request = world.post(Collective.barrier());
          assertTrue(Thread.interrupted());
          request.await();
          assertSays(world.context().statistics().callsByAlgorithm().toString(), "barrier/shm");
        });
  }
}
