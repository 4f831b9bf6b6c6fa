package dev.ucc.tests.api;

import static dev.ucc.tests.api.Jobs.LARGE;
import static dev.ucc.tests.api.Jobs.assertRefused;
import static dev.ucc.tests.api.Jobs.assertWorks;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.on;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Collective;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.Context;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.TeamAbortedException;
import dev.ucc.Ucc;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Waiting for the first of several requests. */
class AwaitAnyTest {
  /** A request that the library knows nothing of. */
  private record Foreign(CompletableFuture<Void> done, CompletableFuture<Void> shown)
      implements Request {
    @Override
    public boolean test() {
      if (!done.isDone()) {
        return false;
      }
      await();
      return true;
    }

    @Override
    public void await() {
      done.join();
    }

    @Override
    public boolean await(Duration limit) {
      throw new AssertionError("awaitAny has no limit");
    }

    @Override
    public CompletableFuture<Void> toCompletableFuture() {
      return shown;
    }
  }

  /** Checks what awaitAny returns when another thread acts only once the waiter is asleep. */
  private static void assertWokenBy(Runnable action, int index, Request... requests) {
    Thread waiter = Thread.currentThread();
    Thread actor =
        Thread.ofPlatform()
            .daemon()
            .start(
                () -> {
                  while (waiter.getState() == Thread.State.RUNNABLE) {
                    Thread.onSpinWait();
                  }
                  action.run();
                });
    assertEquals(index, Request.awaitAny(requests));
    while (actor.isAlive()) {
      Thread.onSpinWait();
    }
  }

  @OnEachTransport
  void itReturnsWhicheverEndsOnAnyTeam(String transport) {
    on(transport)
        .runLocal(
            2,
            world -> {
              Team twin = world.duplicate();
              if (world.rank() == 0) {
                List<Request> open =
                    new ArrayList<>(
                        List.of(
                            world.postReceive(ints(1), 1, 0),
                            twin.post(Collective.barrier()),
                            twin.postReceive(ints(LARGE), 1, 0)));
                for (int due = 2; due >= 0; due--) {
                  world.send(ints(0), 1, 1);
                  assertEquals(due, Request.awaitAny(open));
                  assertEquals(due, Request.awaitAny(open));
                  Request ended = open.remove(due);
                  if (due > 0) {
                    assertTrue(ended.test());
                  } else {
                    assertThrows(MessageTruncatedException.class, ended::test);
                  }
                }
              } else {
                for (Runnable next :
                    List.<Runnable>of(
                        () -> twin.send(ints(LARGE), 0, 0),
                        twin::barrier,
                        () -> world.send(ints(2), 0, 0))) {
                  world.receive(ints(0), 0, 1);
                  next.run();
                }
              }
              assertWorks(world);
            });
  }

  @Test
  void otherContextsAndOtherClassesWakeIt() {
    try (Context one = Ucc.init();
        Context other = Ucc.init()) {
      Request idle = one.world().postReceive(ints(1), 0, 0);
      Request far = other.world().postReceive(ints(1), 0, 0);
      assertWokenBy(() -> other.world().send(ints(1), 0, 0), 1, idle, far);

      CompletableFuture<Void> good = new CompletableFuture<>();
      assertWokenBy(() -> good.complete(null), 1, idle, new Foreign(good, good));

      CompletableFuture<Void> bad = new CompletableFuture<>();
      CompletableFuture<Void> never = new CompletableFuture<>();
      assertWokenBy(
          () -> bad.completeExceptionally(new IOException()),
          1,
          new Foreign(never, never),
          new Foreign(bad, bad));

      CompletableFuture<Void> hidden = new CompletableFuture<>();
      CompletableFuture<Void> cancelled =
          CompletableFuture.failedFuture(new CancellationException());
      assertWokenBy(() -> hidden.complete(null), 1, idle, new Foreign(hidden, cancelled));

      assertWokenBy(idle::cancel, 1, new Foreign(never, never), idle);
      assertThrows(CancellationException.class, idle::test);
    }
  }

  @Test
  void itHasTheTeamsDeadline() {
    Ucc.runLocal(
        1,
        team -> {
          team.setTimeout(Duration.ofMillis(50));
          Request receive = team.postReceive(ints(1), 0, 0);
          assertEquals(0, Request.awaitAny(receive));
          assertThrows(CollectiveTimeoutException.class, receive::test);
        });
  }

  @Test
  void anInterruptAbortsTheFirstTeamAndStaysSet() {
    Ucc.runLocal(
        1,
        team -> {
          Request receive = team.postReceive(ints(1), 0, 0);
          assertWokenBy(Thread.currentThread()::interrupt, 0, receive);
          assertTrue(Thread.interrupted());
          TeamAbortedException abort = assertThrows(TeamAbortedException.class, receive::test);
          assertFalse(abort.isRemote());
          assertTrue(abort.reason().isEmpty());
        });
  }

  @Test
  void badArgumentsAreRefused() {
    assertRefused(Request::awaitAny, "awaitAny", "no requests");
    assertRefused(() -> Request.awaitAny(new Request[1]), "awaitAny", "null");
  }
}
