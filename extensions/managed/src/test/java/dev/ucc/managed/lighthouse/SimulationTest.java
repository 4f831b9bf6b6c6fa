package dev.ucc.managed.lighthouse;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.managed.lighthouse.Simulation.Weather;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimulationTest {
  private static final int SEEDS = Integer.getInteger("quorum.seeds", 50);

  @ParameterizedTest
  @EnumSource
  void survivorsShareOneHistoryAndGoOn(Weather weather) {
    long commits = 0;
    long aborts = 0;
    long healings = 0;
    long doubts = 0;
    long rewinds = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Simulation simulation = new Simulation(seed, weather);
      try {
        simulation.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
      commits += simulation.commits;
      aborts += simulation.aborts;
      healings += simulation.healings;
      doubts += simulation.doubts;
      rewinds += simulation.rewinds;
    }
    assertTrue(rewinds > SEEDS / 2 || !weather.crashes || !weather.restarts, rewinds + " rewinds");
    assertTrue(
        commits > 20L * SEEDS && aborts > SEEDS && healings > SEEDS && doubts > SEEDS / 5,
        "too tame: %s commits, %s aborts, %s healings, %s doubts"
            .formatted(commits, aborts, healings, doubts));
  }
}
