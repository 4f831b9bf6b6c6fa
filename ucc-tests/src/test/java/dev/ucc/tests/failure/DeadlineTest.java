package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertBlames;
import static dev.ucc.tests.failure.Checks.assertSays;
import static dev.ucc.tests.failure.Checks.onRanks;
import static dev.ucc.tests.failure.Checks.until;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.SoakRank;
import dev.ucc.tests.soak.SoakRankJob;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Ranks that are alive but late. */
class DeadlineTest {
  @TempDir Path folder;
  @AutoClose private final Warnings warnings = new Warnings();

  @TestFactory
  Stream<DynamicTest> lateRanks() {
    return new Cases()
        .addForEachLayout("monitoredBarrier as the first call", layout -> monitored(layout, 0))
        .addForEachLayout("monitoredBarrier as a later call", layout -> monitored(layout, 1))
        .addForEachLayout("a long wait is logged once", this::longWaitIsLogged)
        .add("UCC_TIMEOUT bounds a call", this::settingBoundsACall)
        .add("an unreachable store is logged", this::unreachableStoreIsLogged)
        .tests();
  }

  private static void monitored(Layout layout, int earlierCalls) {
    CountDownLatch failed = new CountDownLatch(3);
    CyclicBarrier punctual = new CyclicBarrier(3);
    onRanks(
        layout.builder(),
        5,
        world -> {
          if (earlierCalls > 0) {
            world.barrier();
          }
          boolean late = world.rank() % 2 == 1;
          if (late) {
            failed.await();
          } else {
            punctual.await();
          }
          var thrown =
              assertThrows(
                  CollectiveTimeoutException.class,
                  () -> {
                    world.monitoredBarrier(Duration.ofSeconds(2));
                    assertTrue(late, "it passed the barrier");
                    world.barrier();
                  });
          failed.countDown();
          assertEquals(List.of(1, 3), thrown.absentRanks());
          assertSays(
              thrown.getMessage().lines().findFirst().orElseThrow(), ": ranks 1, 3 have not");
          assertSays(
              thrown, earlierCalls > 0 ? "call is #1, barrier" : "has made no collective call");
        });
  }

  private void longWaitIsLogged(Layout layout) {
    int count = 7001 + Arrays.asList(Layout.values()).indexOf(layout);
    String mark = "its last known call is #2, allreduce of " + count;
    Supplier<List<String>> logged =
        () ->
            warnings.containing(mark).stream().filter(line -> line.startsWith("barrier")).toList();
    CountDownLatch punctual = new CountDownLatch(2);
    onRanks(
        layout.builder().setByRank("UCC_WARN_AFTER", rank -> rank == 0 ? "300ms" : "never"),
        4,
        world -> {
          // A link that opens late, or another late rank, would start a second wait.
          world.barrier();
          world.allreduce(Buffer.of(new int[count]), ReduceOp.SUM);
          if (world.rank() == 0) {
            punctual.await();
          } else if (world.rank() == 2) {
            until(() -> !logged.get().isEmpty());
            Thread.sleep(1500); // Time for a second warning, which must not come.
          }
          Request barrier = world.post(Collective.barrier());
          punctual.countDown();
          barrier.await();
        });
    List<String> lines = logged.get();
    assertEquals(1, lines.size(), lines::toString);
    assertSays(lines.getFirst(), "barrier #3 on world: still waiting after 300 ms", "rank 2 (");
  }

  /** In a section the setting spares start-up, which may take any time. */
  private void settingBoundsACall() throws IOException {
    Path file = Files.writeString(folder.resolve("ucc.conf"), "[team_size=2]\nUCC_TIMEOUT=4s");
    try (SoakRankJob job = new SoakRankJob(Collections.nCopies(2, new SoakRank()))) {
      job.join(Layout.SHM, "UCC_CONFIG_FILE=" + file);
      assertBlames(
          List.of(job.ask(0, "barrier")),
          CollectiveTimeoutException.class,
          1,
          "timed out after 4 s");
    }
  }

  private void unreachableStoreIsLogged() throws IOException {
    // A port that is held, but where nobody listens.
    try (var socket = SocketChannel.open()) {
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address =
          socket.socket().getLocalAddress().getHostAddress() + ":" + socket.socket().getLocalPort();
      Ucc.Builder builder = Ucc.builder().set("UCC_RANK", "1").set("UCC_WORLD_SIZE", "2");
      builder.set("UCC_RENDEZVOUS", address).set("UCC_SECRET", "open sesame");
      builder.set("UCC_WARN_AFTER", "100ms").set("UCC_TIMEOUT", "4s");
      assertSays(assertThrows(UccException.class, builder::build), "cannot reach", address);
      assertSays(warnings.containing(address).toString(), "still waiting after 100 ms");
      assertEquals(List.of(), warnings.containing("sesame"));
    }
  }
}
