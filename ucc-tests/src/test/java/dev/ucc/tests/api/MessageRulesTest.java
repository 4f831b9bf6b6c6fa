package dev.ucc.tests.api;

import static dev.ucc.Team.ANY_SOURCE;
import static dev.ucc.Team.ANY_TAG;
import static dev.ucc.Team.NO_RANK;
import static dev.ucc.tests.api.Jobs.LARGE;
import static dev.ucc.tests.api.Jobs.assertWorks;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.Context;
import dev.ucc.MessageTruncatedException;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.TeamAbortedException;
import dev.ucc.Ucc;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What programs written for MPI rely on. */
class MessageRulesTest {
  @OnEachTransport
  void aSynchronousSendWaitsForItsReceiveAtAnySize(String transport) {
    on(transport)
        .runLocal(
            2,
            team -> {
              for (int peer : new int[] {team.rank(), 1 - team.rank()}) {
                for (int count : new int[] {0, 1, LARGE}) {
                  Request send = team.postSendSynchronous(Buffer.of(pattern(1, count)), peer, 5);
                  team.send(ints(0), peer, 6);
                  assertEquals(5, team.probe(peer, ANY_TAG).tag());
                  team.receive(ints(0), peer, 6);
                  team.barrier();
                  assertFalse(send.test());
                  team.barrier();
                  int[] values = new int[count];
                  team.receive(Buffer.of(values), peer, 5);
                  send.await();
                  assertArrayEquals(pattern(1, count), values);

                  Request receive = team.postReceive(Buffer.of(values), peer, 7);
                  team.sendSynchronous(Buffer.of(pattern(2, count)), peer, 7);
                  receive.await();
                  assertArrayEquals(pattern(2, count), values);
                }
              }
              team.sendSynchronous(ints(1), NO_RANK, 0);
            });
  }

  @OnEachTransport
  void aTruncatedReceiveDescribesTheWholeMessage(String transport) {
    on(transport)
        .runLocal(
            2,
            team -> {
              int other = 1 - team.rank();
              for (int count : new int[] {3, LARGE}) {
                Request send = team.postSend(ints(count), other, count);
                Status status =
                    assertThrows(
                            MessageTruncatedException.class,
                            () -> team.receive(ints(2), ANY_SOURCE, ANY_TAG))
                        .status();
                assertEquals(List.of(other, count), List.of(status.source(), status.tag()));
                assertEquals(
                    List.of((long) count, 4L * count), List.of(status.count(), status.bytes()));
                send.await();
              }
            });
  }

  @OnEachTransport
  void manyMessagesWaitAndAreFoundInAnyOrder(String transport) {
    int messages = 100_000;
    on(transport)
        .set("UCC_SEND_AHEAD", "64m")
        .runLocal(
            2,
            team -> {
              int other = 1 - team.rank();
              int[] value = {0};
              // Posted sends would work under any credit; these must return with no receive in
              // sight.
              int blocking = 20_000;
              for (int tag = 0; tag < messages; tag++) {
                Buffer message = Buffer.of(new int[] {tag});
                if (tag < blocking) {
                  team.send(message, other, tag);
                } else {
                  team.postSend(message, other, tag);
                }
              }
              for (int tag = messages - 1; tag >= 0; tag--) {
                team.receive(Buffer.of(value), tag % 2 == 0 ? other : ANY_SOURCE, tag);
                assertEquals(tag, value[0]);
              }
              team.barrier();
            });
  }

  @Test
  void manyReceivesWaitAndAreFoundInAnyOrder() {
    Ucc.runLocal(
        1,
        team -> {
          int[] values = new int[100_000];
          for (int tag = values.length - 1; tag >= 0; tag--) {
            team.postReceive(Buffer.of(values).slice(tag, 1), tag % 2 == 0 ? 0 : ANY_SOURCE, tag);
          }
          for (int tag = 0; tag < values.length; tag++) {
            team.send(Buffer.of(new int[] {tag}), 0, tag);
          }
          assertArrayEquals(pattern(0, values.length), values);
        });
  }

  @OnEachTransport
  void smallMessagesKeepTheirOrderBeyondTheCredit(String transport) {
    on(transport)
        .runLocal(
            2,
            team -> {
              int messages = 600;
              int[] values = new int[16_384];
              List<Request> sends = new ArrayList<>();
              for (int i = 0; team.rank() == 0 && i < messages; i++) {
                sends.add(
                    team.postSend(Buffer.of(pattern(i, i % 50 == 0 ? 1 : values.length)), 1, 0));
              }
              assertFalse(team.rank() == 0 && sends.getLast().test());
              team.barrier();
              for (int i = 0; team.rank() == 1 && i < messages; i++) {
                team.receive(Buffer.of(values), 0, 0);
                assertEquals(pattern(i, 1)[0], values[0]);
              }
              Request.awaitAll(sends);
            });
  }

  private record Wish(int tag, IntBuffer room, Request request) {}

  @Test
  void matchingAgreesWithALinearSearch() {
    Ucc.runLocal(
        1,
        team -> {
          Random random = new Random(1);
          List<int[]> sent = new ArrayList<>();
          List<Wish> wishes = new ArrayList<>();
          for (int serial = 1; serial < 20_000; serial++) {
            int tag = random.nextInt(6);
            int action = random.nextInt(9);
            if (action < 4) {
              team.send(Buffer.of(new int[] {serial}), 0, tag);
              Optional<Wish> due =
                  wishes.stream().filter(w -> w.tag() == tag || w.tag() == ANY_TAG).findFirst();
              if (due.isPresent()) {
                wishes.remove(due.get());
                assertEquals(serial, due.get().room().get(0));
              } else {
                sent.add(new int[] {tag, serial});
              }
            } else if (action < 8) {
              int wanted = random.nextInt(5) == 0 ? ANY_TAG : tag;
              int source = random.nextBoolean() ? 0 : ANY_SOURCE;
              Optional<int[]> due =
                  sent.stream().filter(m -> wanted == ANY_TAG || m[0] == wanted).findFirst();
              assertEquals(due.map(m -> m[0]), team.tryProbe(source, wanted).map(Status::tag));
              IntBuffer room = IntBuffer.allocate(1);
              Request request = team.postReceive(Buffer.of(room), source, wanted);
              assertEquals(due.map(m -> m[1]).orElse(0), room.get(0));
              due.ifPresentOrElse(sent::remove, () -> wishes.add(new Wish(wanted, room, request)));
            } else if (!wishes.isEmpty()) {
              assertTrue(wishes.remove(random.nextInt(wishes.size())).request().cancel());
            }
          }
        });
  }

  @OnEachTransport
  void droppedSendsArriveThoughTheirRankCloses(String transport) {
    on(transport)
        .runLocal(
            2,
            team -> {
              int[] values = new int[LARGE];
              if (team.rank() == 0) {
                team.barrier();
                team.postSend(Buffer.of(pattern(1, LARGE)), 1, 0);
                team.postSend(Buffer.of(new int[] {9}), 1, 1);
                team.context().close();
              } else {
                Request large = team.postReceive(Buffer.of(values), 0, 0);
                team.barrier();
                large.await();
                assertArrayEquals(pattern(1, LARGE), values);
                team.receive(Buffer.of(values), 0, 1);
                assertEquals(9, values[0]);
              }
            });
  }

  @OnEachTransport
  void pollingAloneMovesMessagesAndSeesAFailure(String transport) {
    on(transport)
        .runLocal(
            2,
            world -> {
              int other = 1 - world.rank();
              Request send = world.postSend(Buffer.of(IntBuffer.wrap(pattern(1, LARGE))), other, 0);
              while (world.tryProbe(other, 0).isEmpty()) {
                Thread.onSpinWait();
              }
              IntBuffer heap = IntBuffer.allocate(LARGE);
              Request receive = world.postReceive(Buffer.of(heap), other, 0);
              while (!receive.test() || !send.test()) {
                Thread.onSpinWait();
              }
              assertArrayEquals(pattern(1, LARGE), heap.array());

              Team reversed = world.split(0, -world.rank());
              if (world.rank() == 0) {
                reversed.abort("enough");
              }
              TeamAbortedException abort =
                  assertThrows(
                      TeamAbortedException.class,
                      () -> {
                        while (reversed.tryProbe(ANY_SOURCE, 0).isEmpty()) {
                          Thread.onSpinWait();
                        }
                      });
              assertEquals(1, abort.abortingRank());
              assertEquals(world.rank() == 1, abort.isRemote());
              assertEquals("enough", abort.reason().orElseThrow());
              assertWorks(world);
            });
  }

  @OnEachTransport
  void aBarrierBehindAPostedCollectiveLetsMessagesPass(String transport) {
    on(transport)
        .runLocal(
            2,
            team -> {
              int[] sum = {1};
              Collective first = Collective.allreduce(Buffer.of(sum), ReduceOp.SUM);
              if (team.rank() == 0) {
                team.post(first);
                team.postSendSynchronous(ints(LARGE), 1, 0);
              } else {
                team.receive(ints(LARGE), 0, 0);
                team.post(first);
              }
              team.barrier();
              assertEquals(2, sum[0]);
            });
  }

  @OnEachTransport
  void aTeamOfOneNeedsNoOtherRankAndNoLink(String transport) {
    on(transport)
        .runLocal(
            2,
            world -> {
              if (world.rank() == 1) {
                var before = world.context().statistics();
                try (Team self = world.subteam(1)) {
                  assertWorks(self);
                  assertEquals(1, self.sendReceive(ints(1), 0, 0, ints(1), 0, 0).count());
                }
                assertEquals(before.bytesSent(), world.context().statistics().bytesSent());
              }
            });
  }

  @Test
  void aDefaultInCodeYieldsToTheFile(@TempDir Path folder) throws IOException {
    Ucc.Builder hasty = Ucc.builder().setDefault("UCC_TIMEOUT", "50ms");
    Path file = folder.resolve("ucc.conf");
    hasty.set("UCC_CONFIG_FILE", Files.writeString(file, "").toString());
    assertTimesOutAfter("50", hasty);
    Files.writeString(file, "UCC_TIMEOUT = 70ms");
    assertTimesOutAfter("70", hasty);
  }

  private static void assertTimesOutAfter(String millis, Ucc.Builder builder) {
    try (Context context = builder.build()) {
      Exception e =
          assertThrows(
              CollectiveTimeoutException.class, () -> context.world().receive(ints(1), 0, 0));
      assertTrue(e.getMessage().contains("timed out after " + millis), e.getMessage());
    }
  }
}
