package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.tests.api.Jobs.assertWorks;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.pattern;
import static dev.ucc.tests.api.Jobs.patternSum;
import static dev.ucc.tests.api.Jobs.placed;
import static dev.ucc.tests.api.Jobs.reach;
import static dev.ucc.tests.api.Jobs.served;
import static dev.ucc.tests.api.Jobs.together;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Making, using and closing teams. */
class TeamsTest {
  /** Checks a team's members, both as it reports them and as they answer a collective. */
  private static void assertMembers(Team team, int... worldRanks) {
    int me = team.context().world().rank();
    assertArrayEquals(worldRanks, IntStream.range(0, team.size()).map(team::worldRank).toArray());
    assertEquals(me, worldRanks[team.rank()]);
    int[] answers = new int[team.size()];
    team.allgather(Buffer.of(new int[] {me}), Buffer.of(answers));
    assertArrayEquals(worldRanks, answers);
  }

  @OnEachTransport
  void splitOrdersByKeyAndThenByRank(String transport) {
    int[] colors = {-7, 3, -7, -7, Integer.MAX_VALUE, 3};
    int[] keys = {Integer.MAX_VALUE, 0, Integer.MIN_VALUE, Integer.MAX_VALUE, 0, 0};
    Map<Integer, int[]> expected =
        Map.of(-7, new int[] {2, 0, 3}, 3, new int[] {1, 5}, Integer.MAX_VALUE, new int[] {4});
    on(transport)
        .runLocal(
            6,
            world -> {
              int[] members = expected.get(colors[world.rank()]);
              Team part = world.split(colors[world.rank()], keys[world.rank()]);
              Team twin = part.duplicate();
              assertMembers(part, members);
              part.close();
              world.close();
              assertMembers(twin, members);
            });
  }

  @Test
  void splitByHostFollowsThePlacement() {
    int[][] expected = {{0, 2, 4}, {1}, {0, 2, 4}, {3, 5}, {0, 2, 4}, {3, 5}};
    placed("abacac")
        .runLocal(
            6,
            world -> {
              Team host = world.splitByHost();
              assertMembers(host, expected[world.rank()]);
              assertEquals(host.rank(), world.context().localRank());
              assertEquals(host.size(), world.context().localSize());
              assertEquals(host.size() > 1, served(host).contains("allgather/shm/direct"));
            });
  }

  @OnEachTransport
  void aSubteamNeedsOnlyItsMembers(String transport) {
    CountDownLatch done = new CountDownLatch(3);
    on(transport)
        .runLocal(
            4,
            world -> {
              if (world.rank() == 1) {
                reach(done);
              } else {
                Team first = world.subteam(3, 0, 2);
                Team second = world.subteam(3, 0, 2);
                // Equal lists make independent teams, so the order between them is free.
                if (world.rank() == 0) {
                  first.post(Collective.barrier());
                }
                assertMembers(second, 3, 0, 2);
                if (world.rank() != 0) {
                  first.barrier();
                }
                assertMembers(first, 3, 0, 2);
                if (first.rank() != 1) {
                  assertMembers(first.subteam(2, 0), 2, 3);
                }
                done.countDown();
              }
              assertMembers(world.subteam(world.rank()), world.rank());
              assertWorks(world);
            });
  }

  @OnEachTransport
  void aSubteamsMemberMayComeAfterAnotherHasLeft(String transport) {
    CountDownLatch left = new CountDownLatch(1);
    on(transport)
        .runLocal(
            2,
            world -> {
              int[] value = {world.rank() == 0 ? 8 : 0};
              if (world.rank() == 0) {
                try (Team team = world.subteam(0, 1)) {
                  team.send(Buffer.of(value), 1, 0);
                }
                left.countDown();
              } else {
                reach(left);
                world.subteam(0, 1).receive(Buffer.of(value), 0, 0);
              }
              assertEquals(8, value[0]);
              world.barrier();
            });
  }

  @ParameterizedTest
  @CsvSource({"shm,false", "shm,true", "tcp,false", "tcp,true"})
  void manyTeamsWorkAtOnceFromTheirOwnThreads(String transport, boolean virtual) {
    int count = virtual ? 16 : 6;
    on(transport)
        .runLocal(
            3,
            world -> {
              List<Team> teams = Stream.generate(world::duplicate).limit(count).toList();
              together(
                  virtual ? Thread.ofVirtual() : Thread.ofPlatform(),
                  count,
                  thread -> {
                    try (Team team = teams.get(thread).split(0, thread * world.rank() % 3)) {
                      for (int round = 0; round < 12; round++) {
                        int[] values = pattern(team.rank(), round == 5 ? 70_000 : thread + round);
                        team.allreduce(Buffer.of(values), SUM);
                        assertArrayEquals(patternSum(3, values.length), values);
                      }
                    }
                  });
            });
  }

  private record Usage(long threads, long descriptors, long mappings) {
    static Usage now() throws IOException {
      try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"));
          Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
        return new Usage(
            Thread.getAllStackTraces().size(),
            descriptors.count(),
            mappings.filter(line -> line.contains("/ucc-") && line.contains(" rw-s ")).count());
      }
    }

    /** Measures on rank 0 while every rank stands still. */
    static Usage of(Team world) {
      world.barrier();
      Usage usage = world.rank() == 0 ? assertDoesNotThrow(Usage::now) : null;
      world.barrier();
      return usage;
    }
  }

  @OnEachTransport
  @Tag("long")
  void aThousandTeamsLeakNothing(String transport) {
    on(transport)
        .runLocal(
            2,
            world -> {
              Usage before = Usage.of(world);
              for (int i = 0; i < 1000; i++) {
                try (Team team = i % 2 == 0 ? world.duplicate() : world.subteam(1, 0)) {
                  assertWorks(team);
                  if (i % 50 == 0) {
                    team.allreduce(team.allocate(DataType.INT32, 10), SUM);
                  }
                }
              }
              Usage after = Usage.of(world);
              if (world.rank() == 0) {
                assertEquals(transport.equals("shm"), before.mappings() > 0);
                // The JVM's own threads and files come and go. The least leak would be 20.
                String both = before + " became " + after;
                assertTrue(after.threads() <= before.threads() + 5, both);
                assertTrue(after.descriptors() <= before.descriptors() + 5, both);
                assertTrue(after.mappings() <= before.mappings(), both);
              }
            });
  }
}
