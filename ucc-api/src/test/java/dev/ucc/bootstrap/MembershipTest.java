package dev.ucc.bootstrap;

import static dev.ucc.bootstrap.Job.await;
import static dev.ucc.bootstrap.Job.bytes;
import static dev.ucc.bootstrap.Job.expectNothing;
import static dev.ucc.bootstrap.Job.expectUndisturbed;
import static dev.ucc.bootstrap.Job.next;
import static dev.ucc.bootstrap.Job.sync;
import static dev.ucc.bootstrap.Job.text;
import static dev.ucc.bootstrap.Job.texts;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.bootstrap.Message.Died;
import dev.ucc.bootstrap.Message.Join;
import dev.ucc.bootstrap.Message.Joined;
import dev.ucc.bootstrap.Message.Put;
import dev.ucc.bootstrap.Message.Refused;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joining, leaving and dying. */
class MembershipTest {
  @AutoClose private final Job job = new Job(3);

  @Test
  void allGetTheCardsInRankOrderOnceTheLastHasJoined() throws Exception {
    StoreClient two = job.join(2);
    assertEquals(List.of(0, 1), expectNothing(two));
    StoreClient zero = job.join(0);
    assertEquals(List.of(1), expectNothing(two));
    for (StoreClient rank : List.of(zero, job.join(1), two)) {
      Joined joined = next(rank, Joined.class);
      assertEquals(List.of("card 0", "card 1", "card 2"), texts(joined.cards()));
      assertTrue(joined.jobId().startsWith(job.store.jobId()));
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 4", "3, 3", "-1, 3"})
  void rankThatDoesNotFitIsRefusedAndTakesNoPlace(int rank, int size) throws Exception {
    StoreClient misfit = job.connect(Rendezvous.inProcess(job.store, 0));
    misfit.send(new Join(rank, size, bytes("")));
    assertEquals(
        "this is rank " + rank + " of " + size + ", but the job has 3 ranks",
        next(misfit, Refused.class).reason());
    misfit.disconnect();
    expectUndisturbed(job.joinAll());
  }

  @Test
  void deathReachesEverySurvivor() throws Exception {
    List<StoreClient> ranks = job.joinAll();
    ranks.get(2).disconnect();
    for (StoreClient survivor : ranks.subList(0, 2)) {
      assertEquals(
          new Died(2, "died, or exited without closing its context"), next(survivor, Died.class));
    }
    expectUndisturbed(ranks);
  }

  @Test
  void leavingIsNoDeathEvenTwiceOrWhenInterrupted() throws Exception {
    List<StoreClient> ranks = job.joinAll();
    Thread.currentThread().interrupt();
    ranks.get(2).close();
    assertTrue(Thread.interrupted());
    ranks.get(2).close();
    job.store.rankExited(2, "exited with status 0");
    assertNull(ranks.get(2).poll());
    expectUndisturbed(ranks);
  }

  @Test
  void exitBeforeJoiningReachesEarlyAndLateRanksOnce() throws Exception {
    StoreClient early = job.join(0);
    job.store.rankExited(1, "exited with status 3");
    job.store.rankExited(1, "exited with status 3");
    Died first = new Died(1, "exited with status 3 before it joined");
    assertEquals(first, next(early, Died.class));
    assertEquals(first, next(job.join(2), Died.class));
    expectNothing(early);
  }

  @Test
  void lateRankLearnsTheFirstDeathAndNotItsEcho() throws Exception {
    StoreClient echo = job.join(0);
    job.join(1).disconnect();
    assertEquals(1, next(echo, Died.class).rank());
    echo.disconnect();
    assertEquals(1, next(job.join(2), Died.class).rank());
  }

  @Test
  void jobDoesNotStartWithoutARankThatGaveUp() throws Exception {
    StoreClient patient = job.join(0);
    job.join(1).close();
    assertEquals(List.of(2), expectNothing(patient), "the absent rank is still the first cause");
    for (StoreClient rank : List.of(job.join(2), patient)) {
      assertEquals(
          new Died(1, "gave up waiting for the other ranks to join"), next(rank, Died.class));
    }
  }

  @Test
  void exitOfAnUnknownRankIsRefused() throws Exception {
    List<StoreClient> ranks = job.joinAll();
    assertEquals(
        "rank 3 is outside this job of 3",
        assertThrows(IllegalArgumentException.class, () -> job.store.rankExited(3, "exited"))
            .getMessage());
    expectUndisturbed(ranks);
  }

  @Test
  void lossOfTheStoreIsTheDeathOfRankMinusOne() throws Exception {
    StoreClient rank = job.joinAll().getFirst();
    Semaphore arrivals = new Semaphore(0);
    rank.onArrival(arrivals::release);
    job.store.close();
    assertEquals(-1, next(rank, Died.class).rank());
    assertTrue(arrivals.tryAcquire(Job.LIMIT.toSeconds(), TimeUnit.SECONDS));
  }

  @Test
  void nthContextsOfTheRanksFormAWorldOfTheirOwn() throws Exception {
    List<StoreClient> first = new ArrayList<>();
    List<StoreClient> second = new ArrayList<>();
    for (int rank = 0; rank < 3; rank++) {
      first.add(job.join(rank));
      second.add(job.join(rank));
    }
    for (int rank = 0; rank < 3; rank++) {
      assertNotEquals(
          next(first.get(rank), Joined.class).jobId(),
          next(second.get(rank), Joined.class).jobId());
    }
    second.get(0).send(new Put("key", bytes("second")));
    sync(second.get(0));
    first.get(0).send(new Put("key", bytes("first")));
    assertEquals("first", text(await(first.get(1).get(0, "key"))));
    assertEquals("second", text(await(second.get(1).get(0, "key"))));
    first.get(2).disconnect();
    next(first.get(0), Died.class);
    expectUndisturbed(second);
  }

  @Test
  void storeOutlivesAWorldAndRemembersExitsForTheNext() throws Exception {
    List<StoreClient> ranks = job.joinAll();
    ranks.get(0).close();
    ranks.get(1).disconnect();
    assertFalse(job.store.awaitOver(Duration.ZERO));
    ranks.get(2).close();
    assertTrue(job.store.awaitOver(Job.LIMIT));
    expectUndisturbed(job.joinAll());
    job.store.rankExited(1, "exited with status 0");
    assertEquals(1, next(job.join(0), Died.class).rank());
  }
}
