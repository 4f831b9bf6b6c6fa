package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertBlames;
import static dev.ucc.tests.failure.Checks.assertSays;
import static dev.ucc.tests.failure.Checks.onRanks;
import static dev.ucc.tests.soak.SoakRankJob.await;
import static dev.ucc.tests.soak.SoakRankJob.succeed;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.PeerFailedException;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.Outcome;
import dev.ucc.tests.soak.Ranks;
import dev.ucc.tests.soak.SoakProcess;
import dev.ucc.tests.soak.SoakRank;
import dev.ucc.tests.soak.SoakRankJob;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Closing at awkward moments, and what the other ranks make of it. */
class ClosingTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> closing() {
    return new Cases()
        .addForEachLayout("a call that needs a closed rank", ClosingTest::callNeedsClosedRank)
        .addForEachLayout("a chain of waits on a closed rank", ClosingTest::chainOfWaits)
        .addForEachLayout("what was sent still arrives", ClosingTest::sentDataArrives)
        .addForEachLayout("closing ends another thread's wait", ClosingTest::closingEndsAWait)
        .addForEachLayout(
            "closing ends a wait that starts later", ClosingTest::closingEndsALaterWait)
        .tests();
  }

  private static void callNeedsClosedRank(Layout layout) {
    onRanks(
        layout,
        world -> {
          world.barrier();
          if (world.rank() != 2) {
            var thrown = assertThrows(PeerFailedException.class, world::barrier);
            assertEquals(2, thrown.failedRank());
            assertSays(
                thrown, "closed the team without making call #2", "last call was #1, barrier");
          }
        });
  }

  /** Only rank 2 can tell that anything is amiss, and the others ask the store just before it. */
  private static void chainOfWaits(Layout layout) {
    onRanks(
        layout,
        world -> {
          world.barrier();
          if (world.rank() < 3) {
            Thread.sleep(100L * world.rank());
            Executable receive = () -> world.receive(Buffer.of(new int[1]), world.rank() + 1, 5);
            var thrown = assertThrows(PeerFailedException.class, receive);
            assertEquals(3, thrown.failedRank());
            assertSays(thrown, "closed the team without sending rank 2 a message with tag 5");
          }
        });
  }

  private static void sentDataArrives(Layout layout) {
    CountDownLatch closed = new CountDownLatch(1);
    int[] sent = IntStream.range(0, 1000).toArray();
    onRanks(
        layout,
        world -> {
          if (world.rank() == 0) {
            for (int peer = 1; peer < 4; peer++) {
              world.postSend(Buffer.of(sent), peer, 0);
            }
            world.context().close();
            closed.countDown();
          } else {
            closed.await();
            int[] received = new int[sent.length];
            world.receive(Buffer.of(received), 0, 0);
            assertArrayEquals(sent, received);
          }
        });
  }

  private static void closingEndsAWait(Layout layout) {
    SoakRank here = new SoakRank();
    try (SoakRankJob job = new SoakRankJob(Collections.nCopies(4, here)).join(layout)) {
      job.run("barrier");
      job.run(1, "post");
      var waiting = job.ask(1, "receive", "0", "1");
      var closing = job.ask(1, "close");
      assertFalse(await(List.of(waiting)).getFirst().isOk());
      succeed(job.ask(job.allBut(1), "post"));
      succeed(List.of(closing));
      assertBlames(
          job.ask(job.allBut(1), "sum", "1", "1"), PeerFailedException.class, 1, "closed the team");
    }
  }

  private static void closingEndsALaterWait(Layout layout) {
    CountDownLatch over = new CountDownLatch(1);
    onRanks(
        layout,
        world -> {
          if (world.rank() == 0) {
            Request request = world.post(Collective.barrier());
            var closer = CompletableFuture.runAsync(world.context()::close);
            Checks.until(() -> isClosed(world));
            assertSays(
                assertThrows(UccException.class, request::await),
                "closed before the call was complete");
            closer.join();
            over.countDown();
          }
          over.await();
        });
  }

  private static boolean isClosed(Team team) {
    try {
      team.tryProbe(1, 0);
      return false;
    } catch (IllegalArgumentException _) {
      return true;
    }
  }

  /** A process of its own, since what other tests hold would count. */
  @Test
  void closingWhileConnectingLeavesNothingAndSparesOtherContexts() throws Exception {
    String files = "UCC_TL_SHM_DIR=" + folder;
    try (SoakProcess process = new SoakProcess()) {
      List<Ranks> places = Collections.nCopies(4, process);
      try (SoakRankJob bystander = new SoakRankJob(places).join(Layout.HIERARCHY, files)) {
        bystander.run("sum", "1000", "1");
        assertSays(holdings(process), "thread ucc-", "socket:", folder.toString());
        for (Layout layout : Layout.values()) {
          for (String lazy : List.of("yes", "no")) {
            try (SoakRankJob job = new SoakRankJob(places)) {
              job.join(
                  layout, files, "UCC_TL_TCP_LAZY_INIT=" + lazy, "UCC_TL_SHM_LAZY_INIT=" + lazy);
              var calls = job.ask(job.allBut(0), "barrier");
              var closing = new ArrayList<>(job.ask(job.all(), "close"));
              closing.addAll(job.ask(job.all(), "close"));
              succeed(closing);
              assertTrue(await(calls).stream().noneMatch(Outcome::isOk));
            }
            bystander.run("sum", "1000", "1");
          }
        }
      }
      assertEquals("[]", holdings(process));
      assertEquals(List.of(), List.of(folder.toFile().list()));
      assertEquals(List.of(), process.output());
    }
  }

  private static String holdings(SoakProcess process) {
    return succeed(List.of(process.ask("", "holdings"))).getFirst();
  }
}
