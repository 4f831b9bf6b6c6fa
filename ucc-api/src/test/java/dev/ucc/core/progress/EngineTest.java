package dev.ucc.core.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Request;
import dev.ucc.UccException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EngineTest {
  private final Engine engine = new Engine(Cores.SHARED, 0);
  private final List<Gate> gates = new ArrayList<>();
  private volatile Error thrownByRounds;
  private volatile int rounds;

  /** An operation that ends at the first poll or round after its condition holds. */
  private final class Gate extends Operation {
    final BooleanSupplier open;
    final Request request = new RequestHandle(engine).hold(this);
    final CountDownLatch polled = new CountDownLatch(1);
    int recycled;

    Gate(BooleanSupplier open) {
      super(EngineTest.this.engine);
      this.open = open;
      engine.enter();
      begin(false);
      gates.add(this);
      engine.exit();
    }

    int look() {
      boolean ends = !isReached() && open.getAsBoolean();
      if (ends) {
        end(null);
      }
      return ends ? 1 : 0;
    }

    @Override
    public int poll() {
      polled.countDown();
      return look();
    }

    @Override
    public boolean needsRounds() {
      return false;
    }

    @Override
    public String describe() {
      return "gate";
    }

    @Override
    protected void recycle() {
      recycled++;
    }
  }

  private final class Rounds implements RoundWork {
    @Override
    public int takeNews() {
      return 0;
    }

    @Override
    public int pollTransports() {
      return 0;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // Rounds run under the lock.
    public int pollLinks() {
      rounds++;
      if (thrownByRounds != null) {
        throw thrownByRounds;
      }
      return gates.stream().mapToInt(Gate::look).sum();
    }

    @Override
    public boolean sleep(long aloneNanos, long sharedNanos) {
      assertTrue(aloneNanos > 0 && sharedNanos > 0); // This would fail the engine.
      return false;
    }

    @Override
    public void wakeup() {}

    @Override
    public void failAll(Throwable cause) {
      gates.forEach(gate -> gate.end(_ -> new UccException("failed", cause)));
    }
  }

  @BeforeEach
  void start() {
    engine.start(new Rounds());
  }

  @AfterEach
  void stop() {
    engine.stopBackground();
    engine.completeLastFutures();
  }

  @Test
  void aShortWaitPollsItsGoalAndRunsNoRound() {
    engine.stopBackground();
    int before = rounds;
    int[] polls = {0};
    Gate gate = new Gate(() -> ++polls[0] == 10);
    gate.request.await();
    assertEquals(10, polls[0]);
    assertEquals(before, rounds);
  }

  @Test
  void aLongWaitServesOtherOperations() {
    engine.stopBackground();
    Gate other = new Gate(() -> true);
    new Gate(other::isReached).request.await();
    assertEquals(1, other.polled.getCount());
    assertTrue(other.request.test());
  }

  @Test
  void aWaitEndsAtItsLimitAndTheOperationGoesOn() {
    CompletableFuture<Void> opened = new CompletableFuture<>();
    Gate gate = new Gate(opened::isDone);
    for (int i = 0; i < 10; i++) {
      assertFalse(gate.request.await(Duration.ofMillis(5)));
    }
    opened.complete(null);
    assertTrue(gate.request.await(Duration.ofSeconds(20)));
  }

  @Test
  void anOperationIsRecycledOnceHoweverOftenItIsAwaited() {
    Gate gate = new Gate(() -> true);
    gate.request.await();
    gate.request.await();
    assertTrue(gate.request.test());
    assertEquals(1, gate.recycled);
  }

  @Test
  void theBackgroundThreadEndsWhatNobodyWaitsForButRunsNoDependant() throws Exception {
    CompletableFuture<Void> opened = new CompletableFuture<>();
    CompletableFuture<String> thread =
        new Gate(opened::isDone)
            .request
            .toCompletableFuture()
            .thenApply(_ -> Thread.currentThread().getName());
    opened.complete(null);
    assertNotEquals("ucc-progress-0", thread.get(20, TimeUnit.SECONDS));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void waitersOutliveTheirDriver(boolean virtual) throws Exception {
    engine.stopBackground();
    Thread.Builder threads = virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
    List<CountDownLatch> latches = new ArrayList<>();
    List<Thread> waiters = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      CountDownLatch latch = new CountDownLatch(1);
      Gate gate = new Gate(() -> latch.getCount() == 0);
      latches.add(latch);
      waiters.add(threads.start(gate.request::await));
      gate.polled.await();
    }
    for (int i = 0; i < 4; i++) {
      assertTrue(waiters.get(i).isAlive());
      latches.get(i).countDown();
      assertTrue(waiters.get(i).join(Duration.ofSeconds(20)));
    }
  }

  @Test
  void whatAPollThrowsFailsEveryOperation() {
    OutOfMemoryError error = new OutOfMemoryError("by the test");
    Gate other = new Gate(() -> false);
    Gate gate =
        new Gate(
            () -> {
              throw error;
            });
    assertSame(error, assertThrows(UccException.class, gate.request::await).getCause());
    assertSame(error, assertThrows(UccException.class, other.request::await).getCause());
    assertEquals(0, gate.recycled + other.recycled);
  }

  @Test
  void whatABackgroundRoundThrowsFailsTheFutures() {
    CompletableFuture<Void> future = new Gate(() -> false).request.toCompletableFuture();
    thrownByRounds = new StackOverflowError();
    ExecutionException thrown =
        assertThrows(ExecutionException.class, () -> future.get(20, TimeUnit.SECONDS));
    assertSame(thrownByRounds, thrown.getCause().getCause());
  }

  @Test
  void aTaskIsSteppedOnceARoundUntilItIsIdle() {
    int[] steps = {0};
    Task task =
        new Task() {
          @Override
          protected int step() {
            return ++steps[0];
          }

          @Override
          protected boolean isBusy() {
            return steps[0] < 3;
          }
        };
    engine.enter();
    engine.schedule(task);
    engine.schedule(task);
    List<Integer> done = List.of(engine.round(), engine.round(), engine.round(), engine.round());
    engine.exit();
    assertEquals(List.of(1, 2, 3, 0), done);
  }

  @Test
  void aCallFromInsideProgressIsRefusedAndDoesNotDeadlock() {
    engine.enter();
    assertThrows(IllegalStateException.class, engine::enter);
    engine.exit();
  }
}
