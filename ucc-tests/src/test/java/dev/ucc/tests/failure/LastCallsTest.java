package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertSays;
import static dev.ucc.tests.failure.Checks.onRanks;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.PeerFailedException;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.tests.soak.Layout;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What goes wrong in a job's last calls, or in work that is still posted, shows when it closes. */
class LastCallsTest {
  private static final int LARGE = 700_001;

  @TestFactory
  Stream<DynamicTest> closing() {
    return new Cases()
        .addForEachLayout("every rank is the root", LastCallsTest::everyRankIsTheRoot)
        .addForEachLayout("on a team that closed earlier", LastCallsTest::onAClosedTeam)
        .addForEachLayout("one call more", LastCallsTest::oneCallMore)
        .addForEachLayout("dropped requests", LastCallsTest::droppedRequests)
        .addForEachLayout("a late receiver", LastCallsTest::lateReceiver)
        .addForEachLayout("a receiver that never comes", LastCallsTest::noReceiver)
        .addForEachLayout("a peer that waits for more", LastCallsTest::peerWaitsForMore)
        .tests();
  }

  private static void assertMismatch(Layout layout, Checks.Body body, String... words) {
    assertSays(
        assertThrows(CollectiveMismatchException.class, () -> onRanks(layout.builder(), 2, body)),
        words);
  }

  private static void everyRankIsTheRoot(Layout layout) {
    assertMismatch(
        layout, world -> world.broadcast(Buffer.of(new int[1]), world.rank()), "root 0", "root 1");
  }

  private static void onAClosedTeam(Layout layout) {
    assertMismatch(
        layout,
        world -> {
          try (Team team = world.duplicate()) {
            team.broadcast(Buffer.of(new int[1]), team.rank());
          }
          world.barrier();
        },
        "root 0",
        "root 1");
  }

  private static void oneCallMore(Layout layout) {
    CountDownLatch sent = new CountDownLatch(1);
    assertMismatch(
        layout,
        world -> {
          world.broadcast(Buffer.of(new int[1]), 0);
          if (world.rank() == 0) {
            world.broadcast(Buffer.of(new int[2]), 0);
            sent.countDown();
          }
          sent.await();
        },
        "its last call was #1, broadcast of 1 int32",
        "its last call was #2, broadcast of 2 int32");
  }

  private static void droppedRequests(Layout layout) {
    assertMismatch(
        layout,
        world ->
            world.post(
                Collective.allreduce(
                    Buffer.of(new int[1]), world.rank() == 0 ? ReduceOp.SUM : ReduceOp.MAX)),
        "with sum",
        "with max");
  }

  private static void lateReceiver(Layout layout) {
    CountDownLatch closed = new CountDownLatch(1);
    int[] sent = new int[LARGE];
    Arrays.setAll(sent, i -> i);
    onRanks(
        layout.builder(),
        2,
        world -> {
          if (world.rank() == 0) {
            world.postSend(Buffer.of(sent), 1, 0);
            world.post(Collective.broadcast(Buffer.of(sent), 0));
            world.context().close();
            closed.countDown();
          } else {
            assertFalse(closed.await(3, TimeUnit.SECONDS), "it closed with its work undone");
            int[] first = new int[LARGE];
            int[] second = new int[LARGE];
            world.receive(Buffer.of(first), 0, 0);
            world.broadcast(Buffer.of(second), 0);
            assertArrayEquals(sent, first);
            assertArrayEquals(sent, second);
          }
        });
  }

  private static void noReceiver(Layout layout) {
    CountDownLatch closed = new CountDownLatch(1);
    onRanks(
        layout.builder(),
        2,
        world -> {
          if (world.rank() == 0) {
            world.setTimeout(Duration.ofMillis(300));
            world.postSend(Buffer.of(new int[LARGE]), 1, 4);
            var thrown = assertThrows(CollectiveTimeoutException.class, world::close);
            assertEquals(List.of(1), thrown.absentRanks());
            assertSays(thrown, "send to rank 1", "tag 4");
            closed.countDown();
          }
          closed.await();
        });
  }

  /** As when an exception takes rank 0 out of its try block. Neither waits for the timeout. */
  private static void peerWaitsForMore(Layout layout) {
    onRanks(
        layout.builder(),
        2,
        world -> {
          Team other = world.duplicate();
          if (world.rank() == 0) {
            other.postSend(Buffer.of(new int[LARGE]), 1, 0);
            assertTrue(
                assertThrows(PeerFailedException.class, world.context()::close)
                    .getMessage()
                    .contains("closed the team"));
          } else {
            assertEquals(0, assertThrows(PeerFailedException.class, world::barrier).failedRank());
          }
        });
  }
}
