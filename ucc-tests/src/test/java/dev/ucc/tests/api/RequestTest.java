package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.tests.api.Jobs.LARGE;
import static dev.ucc.tests.api.Jobs.assertHas;
import static dev.ucc.tests.api.Jobs.assertRefused;
import static dev.ucc.tests.api.Jobs.inArena;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.pattern;
import static dev.ucc.tests.api.Jobs.patternSum;
import static dev.ucc.tests.api.Jobs.reach;
import static dev.ucc.tests.api.Jobs.served;
import static dev.ucc.tests.api.Jobs.together;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Pending;
import dev.ucc.Plan;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.lang.foreign.Arena;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Requests, futures and plans. */
class RequestTest {
  @OnEachTransport
  void aRequestOutlastsAWaitThatGivesUp(String transport) {
    CountDownLatch looked = new CountDownLatch(1);
    on(transport)
        .runLocal(
            2,
            team -> {
              int[] values = pattern(team.rank(), 5);
              if (team.rank() == 1) {
                reach(looked);
              }
              Request request = team.post(Collective.allreduce(Buffer.of(values), SUM));
              if (team.rank() == 0) {
                assertFalse(request.test());
                assertFalse(request.await(Duration.ofMillis(20)));
                assertFalse(request.await(Duration.ofSeconds(Long.MIN_VALUE)));
                assertFalse(request.cancel());
                assertRefused(() -> request.await(null), "await", "null");
                looked.countDown();
              }
              assertTrue(request.await(ChronoUnit.FOREVER.getDuration()));
              assertArrayEquals(patternSum(2, 5), values);
              request.await();
              assertTrue(request.test());
              assertTrue(request.toCompletableFuture().isDone());
            });
  }

  @OnEachTransport
  void postedCallsCompleteWhileNobodyWaits(String transport) {
    on(transport)
        .runLocal(
            3,
            team -> {
              int[] values = pattern(team.rank(), LARGE);
              int[] received = new int[LARGE];
              CountDownLatch ended = new CountDownLatch(2);
              team.postSend(Buffer.of(pattern(team.rank(), LARGE)), (team.rank() + 1) % 3, 0);
              for (Request request :
                  List.of(
                      team.post(Collective.allreduce(Buffer.of(values), SUM)),
                      team.postReceive(Buffer.of(received), Team.ANY_SOURCE, 0))) {
                var _ = request.toCompletableFuture().thenRun(ended::countDown);
              }
              reach(ended);
              assertArrayEquals(patternSum(3, LARGE), values);
              assertArrayEquals(pattern((team.rank() + 2) % 3, LARGE), received);
              team.barrier();
            });
  }

  @OnEachTransport
  void pollingAloneCompletesCalls(String transport) {
    on(transport)
        .runLocal(
            2,
            team -> {
              int other = 1 - team.rank();
              int[] values = new int[LARGE];
              Request send = team.postSend(Buffer.of(pattern(team.rank(), LARGE)), other, 0);
              while (team.tryProbe(other, 0).isEmpty()) {
                Thread.onSpinWait();
              }
              Request receive = team.postReceive(Buffer.of(values), other, 0);
              Request barrier = team.post(Collective.barrier());
              while (!barrier.test() || !receive.test() || !send.test()) {
                Thread.onSpinWait();
              }
              assertArrayEquals(pattern(other, LARGE), values);
            });
  }

  @OnEachTransport
  void aFuturesDependantMayCallTheTeam(String transport) {
    on(transport)
        .runLocal(
            2,
            team -> {
              long[] value = {1};
              Collective doubling = Collective.allreduce(Buffer.of(value), SUM);
              CompletableFuture<Void> chain = team.post(doubling).toCompletableFuture();
              for (int i = 0; i < 10; i++) {
                chain =
                    chain
                        .thenCompose(_ -> team.post(doubling).toCompletableFuture())
                        .thenRun(() -> team.run(doubling))
                        .thenRun(() -> team.post(doubling).toCompletableFuture().join())
                        .thenRun(
                            () ->
                                assertDoesNotThrow(
                                    () ->
                                        team.post(doubling)
                                            .toCompletableFuture()
                                            .get(1, TimeUnit.MINUTES)));
              }
              chain.join();
              assertEquals(1L << 41, value[0]);
            });
  }

  @Test
  void cancellingAFutureLeavesTheCallRunning() {
    Ucc.runLocal(
        1,
        team -> {
          int[] value = {0};
          Pending<Status> receive = team.postReceive(Buffer.of(value), 0, 4);
          assertTrue(receive.toCompletableFuture().cancel(true));
          team.send(Buffer.of(new int[] {9}), 0, 4);
          assertEquals(4, receive.get().tag());
          assertEquals(9, value[0]);
        });
  }

  @Test
  void awaitAllWaitsForAllAndThrowsTheFirstFailure() {
    CountDownLatch failed = new CountDownLatch(1);
    on("shm")
        .runLocal(
            2,
            team -> {
              if (team.rank() == 1) {
                team.send(ints(2), 0, 0);
                reach(failed);
                team.send(Buffer.of(new int[] {7}), 0, 1);
                return;
              }
              int[] late = {0};
              Request tooShort = team.postReceive(ints(1), 1, 0);
              Request good = team.postReceive(Buffer.of(late), 1, 1);
              Throwable failure = assertThrows(MessageTruncatedException.class, tooShort::await);
              failed.countDown();
              assertSame(
                  failure,
                  assertThrows(UccException.class, () -> Request.awaitAll(tooShort, good)));
              assertEquals(7, late[0]);
              assertThrows(MessageTruncatedException.class, tooShort::test);
              CompletableFuture<Void> future = tooShort.toCompletableFuture();
              assertSame(failure, assertThrows(CompletionException.class, future::join).getCause());
              Request.awaitAll();
            });
  }

  @OnEachTransport
  void aDroppedRequestKeepsItsBuffersUntilItIsDone(String transport) {
    CountDownLatch dropped = new CountDownLatch(1);
    on(transport)
        .runLocal(
            2,
            team -> {
              if (team.rank() == 0) {
                WeakReference<Object> memory = postAndDrop(team);
                System.gc();
                assertNotNull(memory.get());
                dropped.countDown();
                team.barrier();
                System.gc();
                assertNull(memory.get());
              } else {
                reach(dropped);
                int[] values = new int[LARGE];
                team.broadcast(Buffer.of(values), 0);
                assertArrayEquals(pattern(5, LARGE), values);
                team.barrier();
              }
            });
  }

  private static WeakReference<Object> postAndDrop(Team team) {
    Buffer buffer = inArena(Arena.ofAuto(), pattern(5, LARGE));
    team.post(Collective.broadcast(buffer, 0));
    return new WeakReference<>(buffer.segment().scope());
  }

  @OnEachTransport
  void closingLetsPostedCallsFinish(String transport) {
    List<int[]> results =
        on(transport)
            .callLocal(
                3,
                team -> {
                  int[] values = pattern(team.rank(), LARGE);
                  team.post(Collective.allreduce(Buffer.of(values), SUM));
                  return values;
                });
    results.forEach(values -> assertArrayEquals(patternSum(3, LARGE), values));
  }

  @OnEachTransport
  void manyThreadsMayWaitForOneRequest(String transport) {
    on(transport)
        .runLocal(
            2,
            team -> {
              int[] values = pattern(team.rank(), LARGE);
              Request request = team.post(Collective.allreduce(Buffer.of(values), SUM));
              together(
                  Thread.ofVirtual(),
                  6,
                  _ -> {
                    request.await();
                    assertEquals(patternSum(2, LARGE)[LARGE - 1], values[LARGE - 1]);
                  });
            });
  }

  @OnEachTransport
  void aPlanRunsManyTimesAndMatchesPlainCalls(String transport) {
    on(transport)
        .runLocal(
            3,
            team -> {
              long[] counts = {1, 1, 1};
              int[] own = {0};
              int[] all = new int[3];
              Collective call = Collective.allgatherv(Buffer.of(own), Buffer.of(all), counts);
              counts[0] = 99; // The collective has its own copy.
              Plan plan = team.prepare(call);
              for (int round = 0; round < 30; round++) {
                own[0] = round + team.rank();
                switch ((round + team.rank()) % 3) {
                  case 0 -> plan.run();
                  case 1 -> plan.post().await();
                  default -> team.run(call);
                }
                assertArrayEquals(new int[] {round, round + 1, round + 2}, all);
              }
            });
  }

  @Test
  void aPlanRunsOnceAtATime() {
    CountDownLatch tried = new CountDownLatch(1);
    on("shm")
        .runLocal(
            2,
            team -> {
              Plan plan = team.prepare(Collective.barrier());
              if (team.rank() == 0) {
                Request first = plan.post();
                assertHas(
                    assertThrows(IllegalStateException.class, plan::run).getMessage(),
                    "still running");
                assertThrows(IllegalStateException.class, plan::post);
                tried.countDown();
                first.await();
              } else {
                reach(tried);
                plan.run();
              }
              plan.run();
            });
  }

  @OnEachTransport
  void aBarrierDrainsEarlierCallsOnTheOtherTransport(String barrierOn) {
    String others = barrierOn.equals("shm") ? "tcp" : "shm";
    on("shm,tcp")
        .set("ucc.tl." + others + ".tune", "inf#barrier:0")
        .runLocal(
            3,
            team -> {
              int[] sum = pattern(team.rank(), LARGE);
              int[] copy = pattern(team.rank(), LARGE);
              team.post(Collective.allreduce(Buffer.of(sum), SUM));
              team.post(Collective.broadcast(Buffer.of(copy), 2));
              team.barrier();
              assertEquals(3, team.context().statistics().calls());
              assertArrayEquals(pattern(2, LARGE), copy);
              assertArrayEquals(patternSum(3, LARGE), sum);
              for (String key : served(team)) {
                assertHas(key, key.startsWith("barrier") ? barrierOn : others);
              }
            });
  }
}
