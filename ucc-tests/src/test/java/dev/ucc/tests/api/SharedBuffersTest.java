package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.tests.api.Jobs.assertRefused;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.reach;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that would give wrong data, though each is right by itself. */
class SharedBuffersTest {
  /** Rank 0 posts on two teams while rank 1 holds both up. Then they are aborted. */
  private static void whilePending(BiConsumer<Team, Team> body) {
    CountDownLatch done = new CountDownLatch(1);
    on("shm")
        .runLocal(
            2,
            world -> {
              Team other = world.duplicate();
              if (world.rank() == 0) {
                world.post(Collective.barrier());
                other.post(Collective.barrier());
                body.accept(world, other);
                world.abort("done");
                other.abort("done");
                done.countDown();
              }
              reach(done);
            });
  }

  @Test
  void twoTeamsMayReadABufferButNeitherMayWriteIt() {
    whilePending(
        (one, other) -> {
          Buffer shared = Jobs.ints(8);
          Buffer result = Jobs.ints(8);
          one.post(Collective.allreduce(shared, result, SUM));
          one.post(Collective.allreduce(result, SUM));
          other.post(Collective.broadcast(shared, 0));
          assertRefused(
              () -> other.post(Collective.broadcast(shared.slice(7, 1), 1)),
              "broadcast",
              "in use by allreduce on world");
          assertRefused(() -> other.allreduce(result, Jobs.ints(8), SUM), "allreduce", "in use");
          assertRefused(
              () -> other.prepare(Collective.allreduce(result, SUM)).post(), "allreduce", "in use");
        });
  }

  @Test
  void blocksOfOneBufferMayInterleave() {
    whilePending(
        (one, other) -> {
          Buffer all = Jobs.ints(4);
          long[] counts = {1, 1};
          one.post(Collective.allgatherv(Jobs.ints(1), all, counts, new long[] {0, 2}));
          other.post(Collective.allgatherv(Jobs.ints(1), all, counts, new long[] {1, 3}));
          assertRefused(
              () -> other.post(Collective.allgatherv(Jobs.ints(1), all, counts, new long[] {1, 2})),
              "allgatherv",
              "in use");
        });
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void longQueuesAreJudgedAsByComparingEveryPair(long seed) {
    record Use(int team, int array, int start, int end, boolean writes) {}
    whilePending(
        (one, other) -> {
          Random random = new Random(seed);
          List<Buffer> arrays =
              List.of(
                  Jobs.ints(3000),
                  Jobs.ints(3000),
                  Buffer.of(Arena.ofAuto().allocate(12_000), DataType.INT32));
          List<Use> pending = new ArrayList<>();
          for (int i = 0; i < 1500; i++) {
            int start = random.nextInt(2980);
            Use use =
                new Use(
                    random.nextInt(2),
                    random.nextInt(3),
                    start,
                    start + random.nextInt(1, 20),
                    random.nextInt(3) == 0);
            Buffer part = arrays.get(use.array()).slice(start, use.end() - start);
            boolean hidden = !use.writes() && seed == 3 && random.nextInt(100) == 0;
            Collective call =
                Collective.broadcast(
                    hidden ? Buffer.of(part.segment().asReadOnly(), DataType.INT32) : part,
                    use.writes() ? 1 : 0);
            Team team = use.team() == 0 ? one : other;
            if (pending.stream()
                .anyMatch(
                    old ->
                        old.team() != use.team()
                            && old.array() == use.array()
                            && old.start() < use.end()
                            && use.start() < old.end()
                            && (old.writes() || use.writes()))) {
              assertRefused(() -> team.post(call), "broadcast", "in use");
            } else {
              team.post(call);
              pending.add(use);
            }
          }
        });
  }

  @Test
  void aBufferIsFreeOnceItsCallHasEnded() {
    on("shm")
        .runLocal(
            2,
            world -> {
              Team other = world.duplicate();
              int[] values = new int[40];
              for (int round = 0; round < 20; round++) {
                List<Request> requests = new ArrayList<>();
                for (int i = 0; i < values.length; i++) {
                  values[i] = 1;
                  requests.add(
                      (i / 20 == round % 2 ? world : other)
                          .post(Collective.allreduce(Buffer.of(values).slice(i, 1), SUM)));
                }
                Request.awaitAll(requests);
                assertArrayEquals(IntStream.generate(() -> 2).limit(40).toArray(), values);
              }
            });
  }

  /** Each pair has one {@code String.hashCode}, alone or together with its size. */
  @ParameterizedTest
  @CsvSource({"row1, 35, row2, 4", "Aa, 4, BB, 4"})
  void typesAndOperatorsWithAlikeNamesDiffer(
      String name, int bytes, String otherName, int otherBytes) {
    DataType[] types = {DataType.of(name, bytes), DataType.of(otherName, otherBytes)};
    on("shm")
        .runLocal(
            2,
            world -> {
              DataType type = types[world.rank()];
              Buffer own = Buffer.of(new byte[type.byteSize()]).as(type);
              ReduceOp keep = ReduceOp.of("keep", true, (_, _) -> {});
              assertThrows(
                  CollectiveMismatchException.class, () -> world.allreduce(List.of(own), keep));
              if (world.rank() == 0) {
                world.send(own, 1, 0);
              } else {
                assertThrows(CollectiveMismatchException.class, () -> world.receive(own, 0, 0));
              }
              Team first = world.duplicate();
              assertThrows(CollectiveMismatchException.class, () -> first.allreduce(own, keep));
              ReduceOp named = ReduceOp.of(type.name(), true, (_, _) -> {});
              assertThrows(
                  CollectiveMismatchException.class, () -> world.allreduce(Jobs.ints(1), named));
            });
  }
}
