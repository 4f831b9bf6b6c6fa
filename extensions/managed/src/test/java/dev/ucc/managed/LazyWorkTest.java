package dev.ucc.managed;

import static dev.ucc.managed.ThreadJob.assertCommits;
import static dev.ucc.managed.ThreadJob.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LazyWorkTest {
  private final Manager manager = ThreadJob.alone().build();
  private final List<String> ran = new CopyOnWriteArrayList<>();

  @BeforeEach
  void start() {
    manager.startQuorum();
  }

  @AfterEach
  void close() {
    manager.close();
  }

  private ManagedWork<Buffer> work() {
    return manager.allreduce(Buffer.of(new float[3]));
  }

  private Function<Object, String> note(String name) {
    return _ -> {
      ran.add(name);
      return name;
    };
  }

  @Test
  void everyWayOfWaitingRunsTheWholeChainOnceOnTheWaiter() {
    List<Consumer<ManagedWork<Buffer>>> waits =
        List.of(
            ManagedWork::await,
            ManagedWork::get,
            work -> assertTrue(work.test()),
            work -> assertTrue(work.await(Duration.ofSeconds(Long.MAX_VALUE))),
            work -> work.makeWait(DeviceStream.of(MemoryType.CUDA, 0)),
            work -> work.toCompletableFuture().join(),
            work -> work.toCompletableFuture().thenApply(_ -> 1).join(),
            work -> work.then(Buffer::count).await());
    for (Consumer<ManagedWork<Buffer>> wait : waits) {
      ran.clear();
      ManagedWork<Buffer> work = work();
      ManagedWork<Thread> thread = work.then(note("a")).then(_ -> Thread.currentThread());
      assertEquals(List.of(), ran);
      wait.accept(work);
      assertEquals(List.of("a"), ran);
      assertEquals(Optional.of(Thread.currentThread()), thread.get());
      assertEquals(List.of("a"), ran);
    }
    assertCommits(manager);
  }

  @Test
  void branchesAllRunInTheOrderOfRecordingAndMayChangeType() {
    ManagedWork<Long> count = work().then(Buffer::count);
    ManagedWork<String> left = count.then(n -> "left " + n);
    count.then(note("right")).then(note("far right"));
    left.then(note("far left"));
    assertEquals(Optional.of("left 3"), left.get());
    assertEquals(List.of("right", "far right", "far left"), ran);
  }

  @Test
  void callbackRecordedAfterAWaitIsLazyToo() {
    ManagedWork<Buffer> work = work();
    work.await();
    work.then(note("late"));
    assertEquals(List.of(), ran);
    assertCommits(manager);
    assertEquals(List.of("late"), ran);
    assertThrows(IllegalStateException.class, () -> work.then(note("too late")));
  }

  @Test
  void failureOfACallbackGoesToTheManagerAndSkipsTheRest() {
    AssertionError thrown = new AssertionError("bad gradient");
    ManagedWork<String> first = work().then(note("first"));
    ManagedWork<String> last =
        first
            .then(
                _ -> {
                  throw thrown;
                })
            .then(note("skipped"));
    assertEquals(Optional.empty(), last.get());
    assertEquals(Optional.of("first"), first.get());
    assertSame(thrown, manager.errored().orElseThrow());
    assertEquals(Optional.empty(), work().then(note("after the error")).get());
    assertFails(manager, "bad gradient");
    assertEquals(List.of("first"), ran);
  }

  @Test
  void shouldCommitSettlesWorkThatCallbacksStart() {
    ManagedWork<Buffer> earlier = work();
    work().then(_ -> work().then(_ -> earlier.then(note("innermost"))));
    CompletableFuture<Void> future = earlier.then(note("outer")).toCompletableFuture();
    assertFalse(future.isDone());
    assertCommits(manager);
    assertEquals(List.of("outer", "innermost"), ran);
    assertTrue(future.isDone());
  }

  @Test
  void futureOfWorkWithoutCallbacksNeedsNoWaiter() {
    CompletableFuture.allOf(work().toCompletableFuture()).join();
    assertCommits(manager);
  }

  @Test
  void dependantsOfAnyKindGetTheirChainsRunInOrder() throws InterruptedException {
    CompletableFuture<Void> first = work().then(note("a")).toCompletableFuture();
    CompletableFuture<Void> second = work().then(note("b")).toCompletableFuture();
    CompletableFuture.allOf(first, second.thenApply(_ -> 1)).join();
    assertEquals(List.of("a", "b"), ran);
    CountDownLatch done = new CountDownLatch(1);
    var _ = work().then(note("c")).toCompletableFuture().thenRun(done::countDown);
    done.await();
    assertCommits(manager);
  }

  @Test
  void secondWaiterReturnsOnlyAfterTheCallbacks() {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<String> gate = new CompletableFuture<>();
    ManagedWork<Buffer> work = work();
    work.then(_ -> entered.complete(null)).then(_ -> gate.join()).then(note("end"));
    Thread.ofPlatform().daemon().start(work::await);
    entered.join();
    assertFalse(work.await(Duration.ofMillis(10)));
    gate.complete("open");
    work.await();
    assertEquals(List.of("end"), ran);
  }

  @Test
  void callbackMayReadAnEarlierResultButNotEndTheStep() {
    ManagedWork<Buffer> work = work();
    assertEquals(Optional.of(3L), work.then(_ -> work.get().orElseThrow().count()).get());
    work.then(_ -> manager.shouldCommit());
    assertFails(manager, "cannot end its own step");
  }
}
