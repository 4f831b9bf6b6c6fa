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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A future's callback that blocks stops nothing else. In each test rank 1 holds back until rank 0
 * has attached its callbacks, so that a thread of the library's choice runs them.
 */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BlockingCallbackTest {
  private final CountDownLatch attached = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aCallbackMayWaitForAnotherFuture(String transport) {
    Waits.job(transport)
        .runLocal(
            2,
            world -> {
              if (world.rank() == 0) {
                CompletableFuture<Void> outer = nested(world, 3);
                attached.countDown();
                get(outer, "a callback that waits for a future");
              } else {
                reach(attached);
                for (int i = 0; i <= 3; i++) {
                  world.barrier();
                }
              }
            });
  }

  /** Posts a barrier whose callback posts the next one, and waits for a stage derived from it. */
  private static CompletableFuture<Void> nested(Team world, int depth) {
    return world
        .post(Collective.barrier())
        .toCompletableFuture()
        .thenRun(
            () -> {
              if (depth > 0) {
                get(nested(world, depth - 1), "an inner future");
              }
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20})
  void otherFuturesCompleteWhileCallbacksBlock(int callbacks) {
    whileBlocked(
        callbacks,
        (world, other) -> {
          for (Team team : List.of(other, world)) {
            long[] sum = {team.rank() + 1};
            awaitFuture(team.post(Collective.allreduce(Buffer.of(sum), ReduceOp.SUM)), "a future");
            assertEquals(3, sum[0]);
          }
        });
  }

  @Test
  void postedCallsAdvanceWhileACallbackBlocks() {
    CountDownLatch sent = new CountDownLatch(1);
    whileBlocked(
        1,
        (_, other) -> {
          if (other.rank() == 0) {
            Request receive = other.postReceive(Buffer.of(new int[1]), 1, 0);
            reach(sent, "nothing advances a posted receive");
            receive.await();
          } else {
            other.sendSynchronous(Buffer.of(new int[1]), 0, 0);
            sent.countDown();
          }
        });
  }

  @Test
  void aDeadlineFailsAFutureWhileACallbackBlocks() {
    whileBlocked(
        1,
        (world, other) -> {
          if (other.rank() == 0) {
            Request late = other.post(Collective.barrier().withTimeout(Duration.ofMillis(50)));
            assertThrows(CollectiveTimeoutException.class, () -> awaitFuture(late, "a late call"));
          }
          world.barrier();
        });
  }

  /** The thread in the blocking call is the one that completes the posted one. */
  @Test
  void aBlockingCallOnAnotherTeamIsNotMadeToRunTheCallback() {
    CountDownLatch entered = new CountDownLatch(1);
    Waits.job("shm")
        .runLocal(
            2,
            world -> {
              Team other = world.duplicate();
              if (world.rank() == 0) {
                CompletableFuture<Void> callback = block(world, entered);
                attached.countDown();
                other.barrier();
                released.countDown();
                get(callback, "the callback");
              } else {
                reach(attached);
                world.barrier();
                reach(entered, "the callback does not run");
                other.barrier();
              }
            });
  }

  private CompletableFuture<Void> block(Team team, CountDownLatch entered) {
    return team.post(Collective.barrier())
        .toCompletableFuture()
        .thenRun(
            () -> {
              entered.countDown();
              reach(released);
            });
  }

  /** Runs an action on both ranks, with the world and another team, while callbacks block. */
  private void whileBlocked(int callbacks, BiConsumer<Team, Team> action) {
    CountDownLatch entered = new CountDownLatch(callbacks);
    Waits.job("shm")
        .runLocal(
            2,
            world -> {
              Team other = world.duplicate();
              List<CompletableFuture<Void>> blocked = new ArrayList<>();
              if (world.rank() == 0) {
                while (blocked.size() < callbacks) {
                  blocked.add(block(world, entered));
                }
                attached.countDown();
              } else {
                reach(attached);
                for (int i = 0; i < callbacks; i++) {
                  world.barrier();
                }
              }
              reach(entered, "a blocked callback keeps others from running");
              action.accept(world, other);
              if (world.rank() == 0) {
                released.countDown();
                blocked.forEach(callback -> get(callback, "a callback"));
              }
            });
  }

  @AfterEach
  void releaseCallbacks() {
    released.countDown();
  }
}
