package dev.ucc.tests.failure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.Request;
import dev.ucc.Statistics;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ordinary mistakes, whose exceptions must lead to the faulty line. */
class HangReportTest {
  private static final Buffer NONE = Buffer.of(new int[0]);

  /** Returns each rank's message. The timeout starts once all have their links. */
  private static List<String> messages(int ranks, Ucc.Body mistake) {
    Phaser allFailed = new Phaser(ranks);
    return Ucc.builder()
        .callLocal(
            ranks,
            world -> {
              for (int step = 1; step < ranks; step++) {
                world.sendReceive(
                    NONE, (world.rank() + step) % ranks, 99, NONE, Team.ANY_SOURCE, 99);
              }
              world.barrier();
              world.setTimeout(Duration.ofSeconds(1));
              try {
                return assertThrows(CollectiveTimeoutException.class, () -> mistake.run(world))
                    .getMessage();
              } finally {
                allFailed.arriveAndAwaitAdvance();
              }
            });
  }

  private static void assertHas(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), () -> "no '" + part + "' in: " + text);
    }
  }

  private static void loadBatch(CountDownLatch never) throws InterruptedException {
    never.await();
  }

  @Test
  void aRankThatIsStuckInItsOwnCodeShowsWhere() {
    CountDownLatch reported = new CountDownLatch(1);
    List<String> messages =
        messages(
            2,
            world -> {
              if (world.rank() == 1) {
                loadBatch(reported);
                world.receive(NONE, 0, 0);
              }
              try {
                world.barrier();
              } finally {
                reported.countDown();
              }
            });
    assertHas(
        messages.getFirst(),
        "rank 1: in no call\n      at java.util.concurrent.CountDownLatch.await",
        "HangReportTest.loadBatch(",
        "rank 0: in barrier #2 on world, waiting for rank 1");
  }

  @Test
  void aWrongTagNamesTheMessageThatWaitsAndEachRankItsOwnCall() {
    List<String> messages =
        messages(
            3,
            world -> {
              if (world.rank() == 0) {
                world.send(NONE, 1, 7);
                world.receive(NONE, 1, 9);
              } else if (world.rank() == 1) {
                world.receive(NONE, 0, 8);
              }
              world.barrier();
            });
    for (int rank = 0; rank < 3; rank++) {
      assertTrue(
          messages
              .get(rank)
              .startsWith(
                  List.of("receive from rank 1", "receive from rank 0", "barrier #2").get(rank)),
          messages::toString);
      assertHas(
          messages.get(rank),
          "Deadlock: rank 0 waits for rank 1, which waits for rank 0.",
          "rank 1: in receive from rank 0 with tag 8 on world; a message from rank 0 with tag 7 has come");
    }
  }

  @Test
  void aRingOfSendsIsADeadlock() {
    assertHas(
        messages(3, world -> world.send(Buffer.of(new int[1 << 20]), (world.rank() + 1) % 3, 0))
            .getFirst(),
        "Deadlock: rank 0 waits for rank 1, which waits for rank 2, which waits for rank 0.",
        "rank 2: in send to rank 0 with tag 0 on world");
  }

  @Test
  void aWaitInAnotherTeamShowsThatTeamsName() {
    List<String> messages =
        messages(
            2,
            world -> {
              Team rows = world.duplicate().named("rows");
              (world.rank() == 0 ? rows : world).barrier();
            });
    assertHas(
        String.join("\n", messages),
        "Deadlock: rank 0",
        "rank 0: in barrier #1 on rows, waiting for rank 1");
  }

  @Test
  void anInterruptedLocalRunReportsEveryRank() throws Exception {
    CountDownLatch waiting = new CountDownLatch(2);
    FutureTask<Throwable> test =
        new FutureTask<>(
            () ->
                assertThrows(
                    UccException.class,
                    () ->
                        Ucc.runLocal(
                            2,
                            world -> {
                              Request receive = world.postReceive(NONE, 1 - world.rank(), 5);
                              assertFalse(receive.await(Duration.ofMillis(1)));
                              waiting.countDown();
                              receive.await();
                            })));
    Thread thread = Thread.ofPlatform().start(test);
    waiting.await();

    thread.interrupt();

    assertHas(
        test.get().getMessage(),
        "receive from rank 1 with tag 5",
        "receive from rank 0 with tag 5",
        "at " + getClass().getName());
  }

  @Test
  void aBodyMayThrowACheckedException() {
    IOException thrown = new IOException("no data");
    assertEquals(
        thrown,
        assertThrows(
                UccException.class,
                () ->
                    Ucc.runLocal(
                        2,
                        _ -> {
                          throw thrown;
                        }))
            .getCause());
  }

  @Test
  void aBlankNameIsRefused() {
    Ucc.runLocal(
        1,
        world -> {
          assertThrows(IllegalArgumentException.class, () -> world.named(" "));
          assertEquals("world", world.name());
        });
  }

  @Test
  void suspendedDeadlinesBeatTheProgramsOwn() {
    Ucc.builder()
        .set("UCC_DEADLINES", "no")
        .runLocal(
            2,
            world -> {
              world.setTimeout(Duration.ofMillis(1));
              Collective barrier = Collective.barrier().withTimeout(Duration.ofMillis(1));
              if (world.rank() == 0) {
                Request early = world.post(barrier);
                assertFalse(early.await(Duration.ofSeconds(1)));
                world.send(NONE, 1, 0);
                early.await();
              } else {
                world.receive(NONE, 0, 0);
                world.run(barrier);
              }
            });
  }

  @Test
  void statisticsCountSharedMemoryOfClosedTeamsToo() {
    Ucc.builder()
        .set("UCC_TLS", "shm")
        .runLocal(
            2,
            world -> {
              Team other = world.duplicate();
              Statistics before = world.context().statistics();
              other.broadcast(Buffer.of(new byte[1000]), 0);
              other.close();
              Statistics after = world.context().statistics();
              assertEquals(
                  world.rank() == 0 ? List.of(1000L, 0L) : List.of(0L, 1000L),
                  List.of(
                      after.bytesSent() - before.bytesSent(),
                      after.bytesReceived() - before.bytesReceived()));
            });
  }

  @Test
  void theFlightRecorderGetsMessages(@TempDir Path folder) throws Exception {
    try (Recording recording = new Recording()) {
      recording.enable("dev.ucc.Message");
      recording.start();
      Ucc.runLocal(
          2,
          world -> {
            if (world.rank() == 0) {
              world.send(Buffer.of(new int[3]), 1, 4);
            } else {
              world.receive(Buffer.of(new int[9]), Team.ANY_SOURCE, Team.ANY_TAG);
            }
          });
      recording.dump(folder.resolve("r.jfr"));
    }
    assertEquals(
        List.of("receive 0 4 12", "send 1 4 12"),
        RecordingFile.readAllEvents(folder.resolve("r.jfr")).stream()
            .filter(event -> event.getEventType().getName().equals("dev.ucc.Message"))
            .map(
                event ->
                    "%s %s %s %s"
                        .formatted(
                            event.getString("operation"),
                            event.getInt("peer"),
                            event.getInt("tag"),
                            event.getLong("bytes")))
            .sorted()
            .toList());
  }
}
