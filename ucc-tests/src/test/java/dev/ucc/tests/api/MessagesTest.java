package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.Team.ANY_SOURCE;
import static dev.ucc.Team.ANY_TAG;
import static dev.ucc.Team.NO_RANK;
import static dev.ucc.tests.api.Jobs.LARGE;
import static dev.ucc.tests.api.Jobs.assertHas;
import static dev.ucc.tests.api.Jobs.assertWorks;
import static dev.ucc.tests.api.Jobs.contents;
import static dev.ucc.tests.api.Jobs.inArena;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.pattern;
import static dev.ucc.tests.api.Jobs.patternSum;
import static dev.ucc.tests.api.Jobs.placed;
import static dev.ucc.tests.api.Jobs.reach;
import static dev.ucc.tests.api.Jobs.together;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Pending;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Messages between two ranks. */
class MessagesTest {
  private static final int[] COUNTS = {0, 1, 16_384, 16_385, LARGE};

  private static void pair(String transport, Consumer<Team> sender, Consumer<Team> receiver) {
    on(transport).runLocal(2, team -> (team.rank() == 0 ? sender : receiver).accept(team));
  }

  private static void assertStatus(int source, int tag, long count, Status status) {
    assertEquals(List.of(source, tag), List.of(status.source(), status.tag()));
    assertEquals(count, status.count());
  }

  @OnEachTransport
  void aMessageFillsTheStartOfALargerBuffer(String transport) {
    pair(
        transport,
        team -> {
          for (int count : COUNTS) {
            team.send(Buffer.of(pattern(1, count)), 1, Integer.MAX_VALUE - count);
          }
        },
        team -> {
          for (int count : COUNTS) {
            int tag = Integer.MAX_VALUE - count;
            assertStatus(0, tag, count, team.probe(ANY_SOURCE, ANY_TAG));
            assertStatus(0, tag, count, team.tryProbe(0, tag).orElseThrow());
            assertEquals(Optional.empty(), team.tryProbe(0, 3));
            assertEquals(Optional.empty(), team.tryProbe(1, tag));
            int[] values = new int[count + 2];
            Status status = team.receive(Buffer.of(values), 0, ANY_TAG);
            assertStatus(0, tag, count, status);
            assertEquals(4L * count, status.bytes());
            assertArrayEquals(Arrays.copyOf(pattern(1, count), count + 2), values);
          }
          assertEquals(Optional.empty(), team.tryProbe(ANY_SOURCE, ANY_TAG));
        });
  }

  @OnEachTransport
  void messagesKeepTheirOrderWhateverTheirSizesAndTheCredit(String transport) {
    int messages = 200;
    IntUnaryOperator count = i -> i % 7 == 3 ? 30_000 : i % 2 * 10_000 + 1;
    CountDownLatch posted = new CountDownLatch(1);
    pair(
        transport,
        team -> {
          List<Request> sends = new ArrayList<>();
          for (int i = 0; i < messages; i++) {
            sends.add(team.postSend(Buffer.of(pattern(i, count.applyAsInt(i))), 1, 0));
          }
          posted.countDown();
          Request.awaitAll(sends);
        },
        team -> {
          reach(posted);
          int[][] values = new int[messages][];
          List<Request> receives = new ArrayList<>();
          for (int i = 0; i < messages; i++) {
            values[i] = new int[count.applyAsInt(i)];
            receives.add(team.postReceive(Buffer.of(values[i]), i % 3 == 0 ? ANY_SOURCE : 0, 0));
          }
          Request.awaitAll(receives.reversed());
          for (int i = 0; i < messages; i++) {
            assertArrayEquals(pattern(i, values[i].length), values[i]);
          }
        });
  }

  @OnEachTransport
  void aTagPassesOverEarlierMessages(String transport) {
    pair(
        transport,
        team ->
            Request.awaitAll(
                IntStream.range(0, COUNTS.length)
                    .mapToObj(tag -> team.postSend(Buffer.of(pattern(tag, COUNTS[tag])), 1, tag))
                    .toList()),
        team -> {
          for (int tag : new int[] {4, 1, 3, 0, 2}) {
            int[] values = new int[COUNTS[tag]];
            team.receive(Buffer.of(values), 0, tag);
            assertArrayEquals(pattern(tag, COUNTS[tag]), values);
          }
        });
  }

  @OnEachTransport
  void smallSendsNeedNoReceiveAndCreditComesBack(String transport) {
    on(transport)
        .runLocal(
            2,
            team -> {
              int other = 1 - team.rank();
              int[] values = new int[16_384];
              for (int i = 0; i < 100; i++) {
                team.send(Buffer.of(pattern(i, values.length)), other, 0);
                team.receive(Buffer.of(values), other, 0);
                assertArrayEquals(pattern(i, values.length), values);
              }
            });
  }

  @OnEachTransport
  void aSmallMessageOutlivesItsSendersTeam(String transport) {
    CountDownLatch closed = new CountDownLatch(1);
    pair(
        transport,
        team -> {
          team.send(Buffer.of(new int[] {5}), 1, 0);
          team.close();
          closed.countDown();
        },
        team -> {
          reach(closed);
          int[] value = {0};
          team.receive(Buffer.of(value), 0, 0);
          assertEquals(5, value[0]);
        });
  }

  @Test
  void anySourceHearsEveryRankInItsOwnOrderOverBothTransports() {
    placed("aabb")
        .runLocal(
            4,
            world -> {
              Team team = world.split(0, -world.rank());
              for (int tag = 0; tag < 20; tag++) {
                team.send(Buffer.of(pattern(team.rank(), tag % 2 * 20_000 + 1)), 0, tag);
              }
              int[] nextTags = new int[4];
              int[] values = new int[20_001];
              for (int i = 0; team.rank() == 0 && i < 80; i++) {
                Status status = team.receive(Buffer.of(values), ANY_SOURCE, ANY_TAG);
                assertEquals(nextTags[status.source()]++, status.tag());
                assertEquals(pattern(status.source(), 1)[0], values[0]);
              }
            });
  }

  @Test
  void nobodyCompletesAtOnce() {
    Ucc.runLocal(
        1,
        team -> {
          Buffer buffer = Buffer.of(new int[] {3});
          team.send(buffer, NO_RANK, 1);
          assertTrue(team.postSend(buffer, NO_RANK, 1).test());
          for (Status status :
              List.of(
                  team.receive(buffer, NO_RANK, 1),
                  team.postReceive(buffer, NO_RANK, 1).get(),
                  team.sendReceive(buffer, NO_RANK, 1, buffer, NO_RANK, 1),
                  team.probe(NO_RANK, 1),
                  team.tryProbe(NO_RANK, 1).orElseThrow())) {
            assertStatus(NO_RANK, ANY_TAG, 0, status);
          }
          assertArrayEquals(new int[] {3}, contents(buffer));
          assertEquals(Optional.empty(), team.tryProbe(ANY_SOURCE, ANY_TAG));
        });
  }

  @Test
  void aMessageToOneselfIsCopied() {
    Ucc.runLocal(
        1,
        team -> {
          for (int count : COUNTS) {
            int[] values = pattern(1, count);
            team.send(Buffer.of(values), 0, 1);
            Arrays.fill(values, -1);
            assertStatus(0, 1, count, team.receive(Buffer.of(values), 0, 1));
            assertArrayEquals(pattern(1, count), values);
            team.sendReceive(Buffer.of(pattern(2, count)), 0, 2, Buffer.of(values), 0, 2);
            assertArrayEquals(pattern(2, count), values);
          }
        });
  }

  @OnEachTransport
  void aLongerMessageIsTruncatedAndTheTeamGoesOn(String transport) {
    int[][] cases = {{3, 2}, {3, 0}, {LARGE, 5}, {LARGE, 0}, {LARGE, LARGE - 1}};
    pair(
        transport,
        team -> {
          for (int[] each : cases) {
            team.send(Buffer.of(pattern(1, each[0])), 1, 8);
          }
          assertWorks(team);
        },
        team -> {
          for (int[] each : cases) {
            int[] values = new int[each[1] + 1];
            Buffer room = Buffer.of(values).slice(0, each[1]);
            Exception e =
                assertThrows(MessageTruncatedException.class, () -> team.receive(room, 0, 8));
            assertHas(e.getMessage(), each[0] + " int32 from rank 0 with tag 8", room.toString());
            assertArrayEquals(Arrays.copyOf(pattern(1, each[1]), values.length), values);
          }
          assertWorks(team);
        });
  }

  @OnEachTransport
  void typesMustAgreeUnlessOneIsBytesOrTheMessageIsEmpty(String transport) {
    pair(
        transport,
        team -> {
          for (Buffer each :
              List.of(ints(2), ints(LARGE), ints(0), ints(2), Buffer.of(new byte[8]))) {
            team.send(each, 1, 0);
          }
        },
        team -> {
          Buffer floats = Buffer.of(new float[LARGE]);
          for (int i = 0; i < 2; i++) {
            Exception e =
                assertThrows(CollectiveMismatchException.class, () -> team.receive(floats, 0, 0));
            assertHas(e.getMessage(), "int32", "float32");
          }
          assertEquals(0, team.receive(floats, 0, 0).count());
          assertEquals(8, team.receive(Buffer.of(new byte[9]), 0, 0).count());
          assertEquals(2, team.receive(floats, 0, 0).count());
        });
  }

  @OnEachTransport
  void aCancelledReceiveLeavesItsMessageToTheNext(String transport) {
    pair(
        transport,
        team -> {
          team.barrier();
          team.send(Buffer.of(new int[] {6}), 1, 0);
        },
        team -> {
          int[] values = new int[2];
          Pending<Status> first = team.postReceive(Buffer.of(values).slice(0, 1), 0, 0);
          Pending<Status> second = team.postReceive(Buffer.of(values).slice(1, 1), 0, 0);
          assertTrue(first.cancel());
          assertFalse(first.cancel());
          assertThrows(CancellationException.class, first::get);
          assertTrue(first.toCompletableFuture().isCancelled());
          team.barrier();
          second.await();
          assertFalse(second.cancel());
          assertArrayEquals(new int[] {0, 6}, values);
        });
  }

  @OnEachTransport
  void messagesAreIndependentOfCollectivesAndOfOtherTeams(String transport) {
    on(transport)
        .runLocal(
            2,
            world -> {
              Team twin = world.duplicate();
              int other = 1 - world.rank();
              Request unanswered = world.postReceive(ints(1), other, 9);
              Request send = world.postSend(Buffer.of(pattern(1, LARGE)), other, 0);
              twin.send(Buffer.of(new int[] {2}), other, 0);
              world.barrier();
              assertWorks(world);
              int[] values = new int[LARGE];
              assertEquals(1, twin.receive(Buffer.of(values), ANY_SOURCE, ANY_TAG).count());

              // Rank 0 has a barrier pending while the messages move, and rank 1 joins it later.
              if (world.rank() == 0) {
                world.post(Collective.barrier());
              }
              world.receive(Buffer.of(values), other, 0);
              send.await();
              if (world.rank() == 1) {
                world.barrier();
              }
              assertArrayEquals(pattern(1, LARGE), values);
              assertTrue(unanswered.cancel());
            });
  }

  @OnEachTransport
  void confinedBuffersMoveWhileAnotherThreadDrives(String transport) {
    on(transport)
        .runLocal(
            3,
            team -> {
              int threads = 3;
              CountDownLatch left = new CountDownLatch(threads - 1);
              together(
                  Thread.ofPlatform(),
                  threads + 1,
                  thread -> {
                    if (thread == 0) {
                      team.receive(ints(0), team.rank(), 0);
                    } else if (thread == threads) {
                      reach(left);
                      team.send(ints(0), team.rank(), 0);
                    } else {
                      shiftConfined(team, thread);
                      left.countDown();
                    }
                  });
            });
  }

  private static void shiftConfined(Team team, int tag) {
    int next = (team.rank() + 1) % team.size();
    int previous = (team.rank() + team.size() - 1) % team.size();
    for (int count : COUNTS) {
      try (Arena arena = Arena.ofConfined()) {
        Buffer out = inArena(arena, pattern(10 * tag + team.rank(), count));
        Buffer in = inArena(arena, new int[count]);
        assertStatus(previous, tag, count, team.sendReceive(out, next, tag, in, previous, tag));
        assertArrayEquals(pattern(10 * tag + previous, count), contents(in));
        if (tag == 1) {
          Buffer sum = inArena(arena, pattern(team.rank(), count));
          team.allreduce(sum, SUM);
          assertArrayEquals(patternSum(team.size(), count), contents(sum));
        }
      }
    }
  }
}
