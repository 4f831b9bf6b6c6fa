package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.AVG;
import static dev.ucc.ReduceOp.MAX;
import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.tests.api.Jobs.assertWorks;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.pattern;
import static dev.ucc.tests.api.Jobs.patternSum;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.DataType;
import dev.ucc.Plan;
import dev.ucc.ReduceOp;
import dev.ucc.SparseRows;
import dev.ucc.Team;
import dev.ucc.UccException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists of buffers that are posted, prepared or broadcast, and sparse rows. */
class ListsTest {
  private static List<int[]> arrays(int rank) {
    return IntStream.of(3, 0, 40_000, 7, 1).mapToObj(count -> pattern(rank, count)).toList();
  }

  private static List<Buffer> views(List<int[]> arrays) {
    return arrays.stream().map(Buffer::of).toList();
  }

  @OnEachTransport
  void ranksMayMixBlockingPostedAndPreparedLists(String transport) {
    on(transport)
        .runLocal(
            4,
            team -> {
              List<int[]> arrays = arrays(team.rank());
              List<Buffer> buffers = views(arrays);
              switch (team.rank()) {
                case 0 -> team.allreduce(buffers, SUM);
                case 1 -> team.postAllreduce(buffers, SUM).toCompletableFuture().join();
                case 2 -> team.prepareAllreduce(buffers, SUM).run();
                default -> team.prepareAllreduce(buffers, SUM).post().await();
              }
              arrays.forEach(array -> assertArrayEquals(patternSum(4, array.length), array));
              assertEquals(3, team.context().statistics().calls());
            });
  }

  @Test
  void aPostedListTakesItsTurnLikeAnyCall() {
    CountDownLatch posted = new CountDownLatch(1);
    on("shm")
        .runLocal(
            2,
            team -> {
              int[] first = {1};
              int[] second = {10};
              List<Buffer> both = List.of(Buffer.of(first), Buffer.of(second));
              Plan plan = team.prepareAllreduce(both, SUM);
              Team other = team.duplicate();
              if (team.rank() == 1) {
                posted.await();
              }
              team.post(Collective.allreduce(Buffer.of(first), SUM));
              plan.post();
              team.postAllreduce(both, SUM);
              if (team.rank() == 0) {
                assertThrows(IllegalStateException.class, plan::run);
                assertThrows(
                    IllegalArgumentException.class, () -> other.allreduce(both.get(1), SUM));
                posted.countDown();
              }
              team.barrier();
              assertEquals(List.of(8, 40), List.of(first[0], second[0]));
              plan.run();
              assertEquals(List.of(16, 80), List.of(first[0], second[0]));
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void postedListsThatDifferFailOnEveryRank(int length) {
    on("shm")
        .runLocal(
            2,
            world -> {
              Team team = world.duplicate();
              List<Buffer> buffers =
                  team.rank() == 0
                      ? List.of(ints(1), ints(2))
                      : List.of(ints(2), ints(1)).subList(0, length);
              assertThrows(UccException.class, () -> team.postAllreduce(buffers, SUM).await());
              world.barrier();
              try {
                team.close();
              } catch (UccException _) {
                // The list's other calls have failed too.
              }
            });
  }

  @Test
  void confinedMemoryIsRefusedBeforeAnythingIsPosted() {
    on("shm")
        .runLocal(
            2,
            team -> {
              try (Arena arena = Arena.ofConfined()) {
                List<Buffer> buffers =
                    List.of(ints(1), Buffer.of(arena.allocate(8), DataType.INT32));
                assertThrows(
                    IllegalArgumentException.class, () -> team.postAllreduce(buffers, SUM));
                assertEquals(0, team.context().statistics().calls());
                team.allreduce(buffers, SUM);
              }
              assertWorks(team);
            });
  }

  @Test
  void partsMustMakeUpTheBuffer() {
    Collective sum = Collective.allreduce(ints(3), SUM);
    assertThrows(IllegalArgumentException.class, () -> sum.withParts(List.of(ints(2))));
    assertThrows(
        IllegalArgumentException.class, () -> sum.withParts(List.of(Buffer.of(new float[3]))));
    assertThrows(
        IllegalArgumentException.class,
        () -> Collective.allreduce(ints(3), ints(3), SUM).withParts(List.of(ints(3))));
  }

  @OnEachTransport
  void aListIsBroadcastFromAnyRoot(String transport) {
    on(transport)
        .runLocal(
            3,
            team -> {
              for (int root = 0; root < 3; root++) {
                List<int[]> arrays = arrays(team.rank());
                List<Buffer> buffers = new ArrayList<>(views(arrays));
                if (root == team.rank()) {
                  buffers.replaceAll(each -> Buffer.of(each.segment().asReadOnly(), each.type()));
                }
                team.broadcast(buffers, root);
                assertArrayEquals(arrays(root).toArray(), arrays.toArray());
              }
              assertThrows(
                  CollectiveMismatchException.class,
                  () -> team.broadcast(List.of(ints(team.rank())), 0));
              assertWorks(team);
            });
  }

  @OnEachTransport
  void sparseRowsGiveWhatTheWholeTableWould(String transport) {
    int width = 3;
    on(transport)
        .runLocal(
            3,
            team -> {
              Random random = new Random(team.rank());
              for (int round = 0; round < 30; round++) {
                ReduceOp op = round % 2 == 0 ? SUM : AVG;
                long[] indices = random.longs(round == 0 ? 0 : random.nextInt(12), 0, 20).toArray();
                double[] rows =
                    random.ints((long) indices.length * width, 1, 9).asDoubleStream().toArray();
                double[] table = new double[20 * width];
                for (int i = 0; i < rows.length; i++) {
                  table[(int) indices[i / width] * width + i % width] += rows[i];
                }
                team.allreduce(Buffer.of(table), op);

                SparseRows all =
                    team.allreduce(new SparseRows(indices, Buffer.of(rows), width), op);

                assertArrayEquals(
                    LongStream.range(0, 20).filter(row -> table[(int) row * width] != 0).toArray(),
                    all.indices());
                assertArrayEquals(
                    Arrays.stream(table).filter(value -> value != 0).toArray(),
                    all.values().segment().toArray(ValueLayout.JAVA_DOUBLE));
              }
              SparseRows one = new SparseRows(new long[1], ints(2), 2);
              assertThrows(IllegalArgumentException.class, () -> team.allreduce(one, MAX));
              assertThrows(
                  IllegalArgumentException.class, () -> new SparseRows(new long[2], ints(3), 2));
            });
  }
}
