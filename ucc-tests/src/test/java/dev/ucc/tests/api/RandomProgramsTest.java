package dev.ucc.tests.api;

import static dev.ucc.tests.api.Jobs.contents;
import static dev.ucc.tests.api.Jobs.inArena;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.placed;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.ucc.Buffer;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/**
 * Random programs of posted calls over several teams. Each rank interleaves its teams in its own
 * way, with its own delays and kinds of memory, and all must get what the model says.
 */
class RandomProgramsTest {
  /** The transports, their tuning and the ranks' hosts. */
  enum Setup {
    SHM(() -> on("shm")),
    TCP(() -> on("tcp")),
    MIXED(() -> on("all").set("UCC_TL_TCP_TUNE", "100-50k:inf#barrier:inf")),
    HOSTS(() -> placed("abaab"));

    @SuppressWarnings("ImmutableEnumChecker") // It makes a new builder each time.
    private final Supplier<Ucc.Builder> builder;

    Setup(Supplier<Ucc.Builder> builder) {
      this.builder = builder;
    }
  }

  private record Line(List<Integer> members, List<Step> steps) {}

  private record Posted(Step step, int rank, Buffer result, List<Request> requests) {
    void check() {
      assertArrayEquals(step.expected(rank), contents(result), step + " on rank " + rank);
    }
  }

  @Property(tries = 60, seed = "20260101", shrinking = ShrinkingMode.OFF)
  void postedCallsOnSeveralTeamsMatchTheModel(
      @ForAll Setup setup, @ForAll @IntRange(min = 2, max = 5) int size, @ForAll long seed) {
    List<Line> program = program(new Random(seed), size);
    setup
        .builder
        .get()
        .runLocal(size, world -> run(world, program, new Random(seed + world.rank())));
  }

  private static List<Line> program(Random random, int size) {
    List<Line> program = new ArrayList<>();
    int[] longest = {1, 20, 20, 3000, 3000, 90_000};
    List<Step.Kind> kinds = List.of(Step.Kind.values());
    int number = 0;
    for (int teams = random.nextInt(2, 5); teams > 0; teams--) {
      List<Integer> members = new ArrayList<>(IntStream.range(0, size).boxed().toList());
      Collections.shuffle(members, random);
      int teamSize = Math.min(size, random.nextInt(1, size + 3));
      List<Step> steps = new ArrayList<>();
      for (int calls = random.nextInt(4, 16); calls > 0; calls--) {
        Step.Kind kind = kinds.get(random.nextInt(kinds.size()));
        int count = random.nextInt(longest[random.nextInt(longest.length)]);
        steps.add(new Step(number++, kind, teamSize, random.nextInt(teamSize), count));
      }
      program.add(new Line(members.subList(0, teamSize), steps));
    }
    return program;
  }

  private static void run(Team world, List<Line> program, Random random) {
    Map<Team, Iterator<Step>> left = new HashMap<>();
    List<Team> turns = new ArrayList<>();
    for (Line line : program) {
      if (line.members().contains(world.rank())) {
        Team team = world.subteam(line.members().stream().mapToInt(Integer::intValue).toArray());
        left.put(team, line.steps().iterator());
        turns.addAll(Collections.nCopies(line.steps().size(), team));
      }
    }
    Collections.shuffle(turns, random);
    List<Posted> posted = new ArrayList<>();
    for (Team team : turns) {
      Step step = left.get(team).next();
      int[] room = new int[step.expected(team.rank()).length];
      Buffer result = random.nextBoolean() ? Buffer.of(room) : inArena(Arena.ofAuto(), room);
      posted.add(new Posted(step, team.rank(), result, step.post(team, result)));
      Request earlier = posted.get(random.nextInt(posted.size())).requests().getLast();
      Duration delay = Duration.ofNanos(random.nextInt(2_000_000));
      switch (random.nextInt(6)) {
        case 0 -> LockSupport.parkNanos(delay.toNanos());
        case 1 -> earlier.await(delay);
        case 2 -> earlier.test();
        default -> {}
      }
    }
    Collections.shuffle(posted, random);
    for (Posted each : posted) {
      Request.awaitAll(each.requests());
      each.check();
      if (each.step().kind() != Step.Kind.MESSAGE) {
        each.result().segment().fill((byte) -1); // No peer may still be reading it.
      }
    }
  }
}
