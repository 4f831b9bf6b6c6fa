package dev.ucc.tests.random;

import dev.ucc.Team;
import dev.ucc.Ucc;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;

/** The job and the steps that one seed gives. */
final class Program {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final List<String> TRANSPORTS = List.of("shm", "tcp", "shm,tcp");
  private static final List<Integer> SIZES = List.of(2, 3, 4, 5, 1, 2, 3);

  private final long seed;
  private final String transports;
  private final String hosts;
  private final List<Step> steps;
  private final AtomicReference<AssertionError> firstFailure = new AtomicReference<>();

  /** Any 21 seeds in a row give every pair of transports and team size. */
  Program(long seed) {
    this.seed = seed;
    transports = TRANSPORTS.get(Math.floorMod(seed, TRANSPORTS.size()));
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder letters = new StringBuilder();
    for (int rank = 0; rank < SIZES.get(Math.floorMod(seed, SIZES.size())); rank++) {
      letters.append(transports.contains(",") ? "aabbc".charAt(random.nextInt(5)) : 'a');
    }
    hosts = letters.toString();
    steps = new Generator(random).program(hosts);
  }

  void run() {
    try {
      Ucc.builder()
          .set("UCC_TLS", transports)
          .set("UCC_TIMEOUT", PATIENCE.toSeconds() + "s")
          .setByRank("UCC_HOST_ID", rank -> "host-" + hosts.charAt(rank))
          .runLocal(
              hosts.length(), world -> Member.runAll(this, world, new Outstanding(this), steps));
    } catch (RuntimeException | Error e) {
      throw failure("outside the steps", e);
    }
  }

  /** Returns one rank's own choices for a step. They do not depend on the timing of other steps. */
  SplittableRandom random(int step, Team team) {
    return new SplittableRandom((seed << 24) + 8L * step + team.worldRank(team.rank())).split();
  }

  /** Runs an action. If it fails, throws the program's first failure, which the others follow. */
  void at(String place, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | Error e) {
      throw failure(place, e);
    }
  }

  private AssertionError failure(String place, Throwable cause) {
    String message =
        "seed %d (%s on hosts %s), %s: %s; repeat with -D%s=%d"
            .formatted(seed, transports, hosts, place, cause, SeededProgramsTest.SEED, seed);
    firstFailure.compareAndSet(null, new AssertionError(message, cause));
    return firstFailure.get();
  }
}
