package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.tests.api.Jobs.assertRefused;
import static dev.ucc.tests.api.Jobs.assertWorks;
import static dev.ucc.tests.api.Jobs.inArena;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.together;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.Plan;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Statistics;
import dev.ucc.Team;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Bad arguments are refused by name, before anything is sent. */
class BadArgumentsTest {
  private static final long[] ONES = {1, 1, 1};

  /** Only rank 1 of 3 makes the calls, so one that got through would put it out of step. */
  private static void onOneRank(String transport, Consumer<Team> calls) {
    on(transport)
        .runLocal(
            3,
            team -> {
              if (team.rank() == 1) {
                calls.accept(team);
                Statistics statistics = team.context().statistics();
                assertEquals(0, statistics.bytesSent() + statistics.calls());
              }
              assertWorks(team);
            });
  }

  private static void refused(Team team, Collective collective, String... parts) {
    String name = collective.kind().name();
    assertRefused(() -> team.run(collective), name, parts);
    assertRefused(() -> team.post(collective), name, parts);
    assertRefused(() -> team.prepare(collective), name, parts);
  }

  @OnEachTransport
  void aRootOutsideTheTeam(String transport) {
    onOneRank(
        transport,
        team -> {
          for (int root : new int[] {-1, 3, Integer.MIN_VALUE}) {
            for (Collective call :
                List.of(
                    Collective.fanIn(root),
                    Collective.fanOut(root),
                    Collective.broadcast(ints(1), root),
                    Collective.reduce(ints(1), ints(1), SUM, root),
                    Collective.gather(ints(1), ints(3), root),
                    Collective.gatherv(ints(1), ints(3), ONES, root),
                    Collective.scatter(ints(3), ints(1), root),
                    Collective.scatterv(ints(3), ints(1), ONES, root))) {
              refused(team, call, "root " + root, "from 0 to 2");
            }
            assertRefused(
                () -> team.broadcastBytes(new byte[1], root), "broadcast", "root " + root);
            assertRefused(() -> team.worldRank(root), "worldRank", "rank " + root, "0 to 2");
          }
        });
  }

  @Test
  void countsAndTypesThatDoNotFit() {
    onOneRank(
        "shm",
        team -> {
          refused(team, Collective.allreduce(ints(4), ints(5), SUM), "has 4", "has 5", "equal");
          refused(team, Collective.reduce(ints(4), ints(3), SUM, 1), "has 4", "has 3");
          refused(team, Collective.scan(ints(0), ints(1), SUM), "has 0", "has 1");
          refused(team, Collective.exclusiveScan(ints(2), ints(1), SUM), "has 2", "has 1");
          refused(team, Collective.allgather(ints(2), ints(7)), "has 7", "needs 6");
          refused(team, Collective.gather(ints(2), ints(2), 1), "has 2", "needs 6");
          refused(team, Collective.scatter(ints(7), ints(2), 1), "has 7", "needs 6");
          refused(team, Collective.reduceScatter(ints(6), ints(6), SUM), "has 6", "needs 18");
          refused(team, Collective.alltoall(ints(4), ints(4)), "has 4", "multiple", "3 ranks");
          refused(team, Collective.alltoall(ints(3), ints(6)), "has 3", "destination 6");
          refused(team, Collective.allgather(ints(1), Buffer.of(new float[3])), "int32", "float32");
        });
  }

  @Test
  void blocksThatDoNotFit() {
    onOneRank(
        "shm",
        team -> {
          Buffer one = ints(1);
          Buffer all = ints(3);
          long[] huge = {Long.MAX_VALUE, 1, Long.MAX_VALUE};
          refused(team, Collective.allgatherv(one, all, new long[2]), "2 counts", "needs 3");
          refused(team, Collective.allgatherv(ints(2), all, ONES), "has 2", "has 1");
          refused(team, Collective.allgatherv(one, all, huge), "rank 0's block", "of 3 elements");
          refused(team, Collective.gatherv(one, ints(2), ONES, 1), "rank 2's block", "outside");
          refused(team, Collective.gatherv(one, all, ONES, huge, 1), "at " + Long.MAX_VALUE);
          refused(team, Collective.scatterv(all, one, new long[] {1, 1, -4}, 1), "-4", "0 or more");
          refused(team, Collective.scatterv(all, one, ONES, new long[] {-1, 0, 1}, 1), "at -1");
          refused(team, Collective.reduceScatterv(all, all, ONES, SUM), "has 1", "has 3");
          refused(team, Collective.alltoallv(all, ONES, ints(3), new long[] {1, 2, 0}), "has 2");
          refused(team, Collective.allgatherv(one, all, ONES, new long[] {2, 0, 2}), "each other");
          assertRefused(
              () -> team.allgatherv(one, all, ONES, new long[2]), "allgatherv", "2 displacements");
        });
  }

  @Test
  void overlapThatIsNotInPlace() {
    onOneRank(
        "shm",
        team -> {
          for (Buffer all : List.of(ints(8), inArena(Arena.ofAuto(), new int[8]))) {
            Buffer six = all.slice(0, 6);
            Buffer shifted = all.slice(1, 6);
            Buffer third = all.slice(4, 2);
            long[] twos = {2, 2, 2};
            refused(team, Collective.allreduce(six, shifted, SUM), "4 bytes apart", "same range");
            refused(team, Collective.reduce(shifted, six, SUM, 1), "overlap");
            refused(team, Collective.scan(six, shifted, SUM), "overlap");
            refused(team, Collective.alltoall(six, shifted), "overlap");
            refused(team, Collective.allgather(third, six), "this rank's block");
            refused(team, Collective.gatherv(third, six, twos, 1), "this rank's block");
            refused(team, Collective.scatter(six, third, 1), "this rank's block");
            refused(team, Collective.reduceScatter(six, third, SUM), "source's start");
            refused(
                team, Collective.alltoallv(six, twos, six, new long[] {1, 2, 3}), "same blocks");
            refused(
                team,
                Collective.reduceScatterv(six, all.slice(0, 2), twos, new long[] {0, 4, 2}, SUM),
                "packed");
            assertRefused(() -> team.sendReceive(six, 0, 0, third, 0, 0), "sendReceive", "overlap");
            List<Buffer> list = List.of(six, ints(2), third);
            assertRefused(() -> team.allreduce(list, SUM), "allreduce", "buffers 0 and 2");
          }
        });
  }

  @OnEachTransport
  void disjointPartsOfOneArrayAreNoOverlap(String transport) {
    on(transport)
        .runLocal(
            2,
            team -> {
              int me = team.rank();
              int[] values = {me + 1, 0};
              Buffer both = Buffer.of(values);
              team.allreduce(both.slice(0, 1), both.slice(1, 1), SUM);
              assertArrayEquals(new int[] {me + 1, 3}, values);

              int[] woven = {10 + me, 0, 20 + me, 0};
              long[] ones = {1, 1};
              Buffer all = Buffer.of(woven);
              team.alltoallv(all, ones, new long[] {0, 2}, all, ones, new long[] {1, 3});
              int mine = 10 * (me + 1);
              assertArrayEquals(new int[] {10 + me, mine, 20 + me, mine + 1}, woven);
            });
  }

  @Test
  void nulls() {
    onOneRank(
        "shm",
        team -> {
          refused(team, Collective.broadcast(null, 0), "buffer is null");
          refused(team, Collective.allreduce(null, ints(1), SUM), "source is null");
          refused(team, Collective.allreduce(ints(1), null), "operator is null");
          refused(team, Collective.gather(ints(1), null, 1), "destination is null");
          refused(team, Collective.scatter(null, ints(1), 1), "source is null");
          refused(team, Collective.gatherv(ints(1), ints(3), null, 1), "counts is null");
          List<Buffer> withNull = Arrays.asList(ints(1), null);
          assertRefused(() -> team.allreduce(withNull, SUM), "allreduce", "null");
          assertRefused(() -> team.allreduce(List.of(), null), "allreduce", "operator is null");
          assertRefused(() -> team.allreduce((List<Buffer>) null, SUM), "allreduce", "null");
          assertRefused(() -> team.run(null), "run", "null");
          assertRefused(() -> team.post(null), "post", "null");
          assertRefused(() -> team.prepare(null), "prepare", "null");
          assertRefused(() -> team.send(null, 0, 0), "send", "null");
          assertRefused(() -> team.postReceive(null, 0, 0), "receive", "null");
          assertRefused(() -> team.broadcastBytes(null, 1), "broadcastBytes", "null");
          assertRefused(() -> team.allgatherBytes(null), "allgatherBytes", "null");
          assertRefused(() -> team.subteam((int[]) null), "subteam", "null");
          assertRefused(() -> team.allocate(null, 1), "allocate", "null");
          assertRefused(() -> team.free(null), "free", "null");
          assertRefused(() -> team.setTimeout(null), "setTimeout", "null");
          assertRefused(() -> team.monitoredBarrier(null), "barrier", "null");
        });
  }

  @Test
  void valuesThatCannotBeMade() {
    assertRefused(() -> Buffer.of((float[]) null), "Buffer.of", "array is null");
    assertRefused(() -> Buffer.of((IntBuffer) null), "Buffer.of", "buffer is null");
    assertRefused(() -> Buffer.of((MemorySegment) null, DataType.INT8), "Buffer.of", "null");
    assertRefused(() -> Buffer.of(ByteBuffer.allocate(1), null), "Buffer.of", "type is null");
    assertRefused(() -> ints(1).as(null), "as", "null");
    assertRefused(() -> ints(1).copyFrom(null), "copyFrom", "null");
    assertRefused(() -> ints(3).as(DataType.INT64), "as", "12 bytes", "int64");
    assertRefused(() -> ints(3).slice(2, 2), "slice", "2 elements at offset 2", "of 3");
    assertRefused(() -> ints(3).slice(1, Long.MAX_VALUE), "slice", "of 3");
    ByteOrder foreign =
        ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
            ? ByteOrder.LITTLE_ENDIAN
            : ByteOrder.BIG_ENDIAN;
    IntBuffer swapped = ByteBuffer.allocate(8).order(foreign).asIntBuffer();
    assertRefused(() -> Buffer.of(swapped), "Buffer.of", "nativeOrder()");
    assertRefused(() -> DataType.of(null, 1), "DataType.of", "null");
    assertRefused(() -> DataType.of("point", 0), "DataType.of", "0 bytes", "at least 1");
    assertRefused(() -> ReduceOp.of(" ", true, (_, _) -> {}), "ReduceOp.of", "blank");
    assertRefused(() -> ReduceOp.of("first", true, null), "ReduceOp.of", "null");
    assertRefused(() -> Request.awaitAll(null, null), "awaitAll", "null");
  }

  @Test
  void memoryThatCannotBeUsed() {
    onOneRank(
        "shm",
        team -> {
          Buffer readOnly = Buffer.of(IntBuffer.allocate(1).asReadOnlyBuffer());
          refused(team, Collective.allreduce(readOnly, SUM), "read-only");
          refused(team, Collective.broadcast(readOnly, 0), "read-only");
          assertRefused(() -> team.receive(readOnly, 0, 0), "receive", "read-only");
          assertRefused(
              () -> team.allreduce(List.of(ints(1), readOnly), SUM), "allreduce", "read-only");
          Buffer confined;
          try (Arena arena = Arena.ofConfined()) {
            confined = inArena(arena, 1);
            Collective call = Collective.allreduce(ints(1), confined, SUM);
            Plan plan = team.prepare(call);
            assertRefused(() -> team.post(call), "allreduce", "Arena.ofShared()");
            assertRefused(plan::post, "allreduce", "Arena.ofShared()");
            assertRefused(() -> team.postSend(confined, 0, 0), "send", "Arena.ofShared()");
            assertRefused(() -> team.postReceive(confined, 0, 0), "receive", "Arena.ofShared()");
            together(
                Thread.ofVirtual(),
                1,
                _ -> assertRefused(plan::run, "allreduce", "another thread"));
          }
          refused(team, Collective.allreduce(confined, SUM), "freed");
          assertRefused(() -> team.send(confined, 0, 0), "send", "freed");
          assertRefused(
              () -> team.allreduce(List.of(ints(1), confined), SUM), "allreduce", "freed");
        });
  }

  @Test
  void operatorsThatMakeNoSenseForTheType() {
    onOneRank(
        "shm",
        team -> {
          BiConsumer<ReduceOp, DataType> senseless =
              (op, type) -> {
                Buffer buffer = ints(4).as(type);
                String words = op.name() + " does not apply to " + type.name();
                refused(team, Collective.allreduce(buffer, op), words, "it takes");
                assertRefused(() -> team.allreduce(List.of(buffer), op), "allreduce", words);
              };
          senseless.accept(ReduceOp.BAND, DataType.FLOAT32);
          senseless.accept(ReduceOp.LOR, DataType.BFLOAT16);
          senseless.accept(ReduceOp.MIN, DataType.FLOAT64_COMPLEX);
          senseless.accept(ReduceOp.MAXLOC, DataType.INT64);
          senseless.accept(SUM, DataType.INT32_INDEX);
          senseless.accept(SUM, DataType.of("point", 8));
          assertRefused(() -> team.allreduce(1.0, ReduceOp.BXOR), "allreduce", "bxor", "float64");
        });
  }

  @OnEachTransport
  void messagesTeamsAndAllocations(String transport) {
    onOneRank(
        transport,
        team -> {
          Buffer one = ints(1);
          assertRefused(() -> team.send(one, 3, 0), "send", "destination 3", "0 to 2");
          assertRefused(() -> team.send(one, Team.ANY_SOURCE, 0), "send", "destination -1");
          assertRefused(() -> team.postSend(one, 0, Team.ANY_TAG), "send", "-1", "0 or more");
          assertRefused(() -> team.receive(one, -3, 0), "receive", "source -3");
          assertRefused(() -> team.probe(0, -2), "probe", "-2", "ANY_TAG");
          assertRefused(() -> team.tryProbe(3, 0), "probe", "source 3");
          assertRefused(() -> team.sendReceive(one, 0, 0, ints(1), 9, 0), "sendReceive", "9");
          assertRefused(() -> team.subteam(1, 3), "subteam", "rank 3", "0 to 2");
          assertRefused(() -> team.subteam(1, 0, 1), "subteam", "rank 1 is listed twice");
          assertRefused(() -> team.subteam(0, 2), "subteam", "rank 1", "[0, 2]");
          assertRefused(() -> team.allocate(DataType.INT8, -1), "allocate", "-1", "from 0");
          assertRefused(() -> team.allocate(DataType.INT64, Long.MAX_VALUE), "allocate", "from 0");
          assertRefused(() -> team.free(one), "free", "int32[1]");
          assertRefused(() -> team.setTimeout(Duration.ZERO), "setTimeout", "above zero");
        });
  }

  @OnEachTransport
  void aClosedTeam(String transport) {
    on(transport)
        .runLocal(
            2,
            world -> {
              Team team = world.duplicate();
              Plan plan = team.prepare(Collective.barrier());
              Buffer allocated = team.allocate(DataType.INT32, 1);
              Request done = plan.post();
              team.close();
              team.close();
              assertTrue(done.test());
              refused(team, Collective.barrier(), "is closed");
              Map<String, Executable> calls =
                  Map.of(
                      "barrier", plan::run,
                      "send", () -> team.send(ints(1), 0, 0),
                      "receive", () -> team.postReceive(ints(1), 0, 0),
                      "probe", () -> team.tryProbe(0, 0),
                      "split", () -> team.split(0, 0),
                      "subteam", () -> team.subteam(0, 1),
                      "allocate", () -> team.allocate(DataType.INT8, 1),
                      "free", () -> team.free(allocated));
              calls.forEach((name, call) -> assertRefused(call, name, "is closed"));
              assertWorks(world);
            });
  }
}
