package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.onRanks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Statistics;
import dev.ucc.Team;
import dev.ucc.tests.soak.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** When links open, what that costs, and how far a sender may run ahead on one. */
class ConnectTest {
  private static final int POSTED = 10_000;
  private static final int BLOCK_BYTES = 8 * 1024;

  @Test
  void sixtyFourRanksKeepFewConnections() {
    onRanks(
        Layout.TCP.builder(),
        64,
        world -> {
          world.barrier();
          assertEquals(64, world.allreduce(1, ReduceOp.SUM));
          Statistics counts = world.context().statistics();
          assertTrue(counts.connections() >= 6 && counts.connections() <= 12, counts::toString);
          assertEquals(2, counts.calls());
          assertTrue(counts.bytesSent() > 0 && counts.bytesReceived() > 0, counts::toString);
          assertTrue(counts.timeWaited().isPositive(), counts::toString);
        });
  }

  @TestFactory
  Stream<DynamicTest> links() {
    return new Cases()
        .addForEachLayout("creation opens none", ConnectTest::creationOpensNone)
        .addForEachLayout("both ends start at once", ConnectTest::bothStartAtOnce)
        .add("eager init opens all", ConnectTest::eagerInitOpensAll)
        .addForEachLayout("broadcasts are held back", layout -> isHeldBack(layout, true))
        .addForEachLayout("sends are held back", layout -> isHeldBack(layout, false))
        .tests();
  }

  private static void creationOpensNone(Layout layout) {
    onRanks(
        layout,
        world -> {
          assertEquals(4, world.subteam(3, 2, 1, 0).size());
          assertEquals(2, world.splitByHost().split(world.rank() / 2, 0).size());
          assertEquals(4, world.duplicate().size());
          assertEquals(0, world.context().statistics().connections());
        });
  }

  private static void bothStartAtOnce(Layout layout) {
    CyclicBarrier start = new CyclicBarrier(4);
    onRanks(
        layout,
        world -> {
          int peer = 3 - world.rank();
          start.await();
          List<Request> sends = new ArrayList<>();
          for (int i = 0; i < 200; i++) {
            sends.add(world.postSend(Buffer.of(new int[] {i}), peer, 0));
          }
          int[] received = new int[1];
          for (int i = 0; i < 200; i++) {
            world.receive(Buffer.of(received), peer, 0);
            assertEquals(i, received[0]);
          }
          Request.awaitAll(sends);
          assertEquals(1, world.context().statistics().connections());
        });
  }

  private static void eagerInitOpensAll() {
    onRanks(
        Layout.TCP.builder().set("UCC_TL_TCP_LAZY_INIT", "no"),
        6,
        world -> {
          assertEquals(5, world.context().statistics().connections());
          assertEquals(6, world.duplicate().allreduce(1, ReduceOp.SUM));
          assertEquals(5, world.context().statistics().connections());
        });
  }

  /** Rank 0 posts 80 MB for rank 2, which takes none until rank 0 has come to a stand. */
  private static void isHeldBack(Layout layout, boolean collective) {
    CompletableFuture<Long> completedEarly = new CompletableFuture<>();
    onRanks(
        layout,
        world -> {
          if (world.rank() % 2 == 1) {
            return;
          }
          Team pair = world.subteam(0, 2);
          byte[] block = new byte[BLOCK_BYTES];
          Buffer buffer = Buffer.of(block);
          pair.barrier();
          if (pair.rank() == 0) {
            Arrays.fill(block, (byte) 7);
            List<Request> posted = new ArrayList<>();
            for (int i = 0; i < POSTED; i++) {
              posted.add(
                  collective
                      ? pair.post(Collective.broadcast(buffer, 0))
                      : pair.postSend(buffer, 1, 0));
            }
            assertFalse(posted.getLast().await(Duration.ofSeconds(1)));
            completedEarly.complete(posted.stream().filter(Request::test).count());
            Request.awaitAll(posted);
            return;
          }
          assertTrue(
              completedEarly.get() * BLOCK_BYTES <= 2 << 20, completedEarly.get() + " calls");
          Statistics counts = world.context().statistics();
          assertTrue(counts.bytesReceived() <= 3 << 20, counts::toString);
          for (int i = 0; i < POSTED; i++) {
            block[BLOCK_BYTES - 1] = 0;
            if (collective) {
              pair.broadcast(buffer, 0);
            } else {
              pair.receive(buffer, 0, 0);
            }
            assertEquals(7, block[BLOCK_BYTES - 1]);
          }
        });
  }
}
