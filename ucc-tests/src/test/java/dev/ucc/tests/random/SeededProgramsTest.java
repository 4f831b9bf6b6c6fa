package dev.ucc.tests.random;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random programs of collectives, messages, teams and threads, and compares every result with
 * a sequential reference.
 *
 * <p>{@code -Drandom.seed=17} runs that seed alone, and {@code -Drandom.seeds=5000} sets how many
 * the long test runs. A seed fixes the program and each rank's choices, but not the timing, nor
 * what follows from a wildcard's match.
 */
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SeededProgramsTest {
  static final String SEED = "random.seed";

  private static final int FEW = 6;

  static LongStream few() {
    Long chosen = Long.getLong(SEED);
    return chosen == null ? LongStream.range(0, FEW) : LongStream.of(chosen);
  }

  static LongStream many() {
    return LongStream.range(FEW, FEW + Long.getLong("random.seeds", 210));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("few")
  void aFewProgramsMatchTheReference(long seed) {
    new Program(seed).run();
  }

  @Tag("long")
  @DisabledIfSystemProperty(named = SEED, matches = ".+")
  @ParameterizedTest(name = "seed {0}")
  @MethodSource("many")
  void manyProgramsMatchTheReference(long seed) {
    new Program(seed).run();
  }
}
