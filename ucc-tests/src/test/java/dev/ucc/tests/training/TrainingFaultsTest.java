package dev.ucc.tests.training;

import dev.ucc.tests.training.Scenario.Fault;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kind of fault once, in one job for as long as that stays sound. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("long")
class TrainingFaultsTest {
  private Crew crew;

  @ParameterizedTest
  @Timeout(300)
  @CsvSource({
    "KILL, QUORUM, 0, 50",
    "KILL, ALLREDUCE, 0, 50",
    "KILL, ALLREDUCE, 2, 80",
    "KILL, COMMIT, 0, 60",
    "KILL, SAVE, 3, 0",
    "KILL_HEALER, SAVE, 1, 0",
    "KILL, LOAD, 0, 0",
    "KILL_TWO, ALLREDUCE, 0, 30",
    "FREEZE, ALLREDUCE, 0, 50",
    "RESTART_LIGHTHOUSE, QUORUM, 1, 50"
  })
  void survivorsAgreeAndTheVictimComesBack(Fault fault, Point point, int rank, int percent)
      throws Exception {
    try {
      if (crew == null) {
        crew = new Crew("all");
        crew.start();
      }
      new Scenario(fault, point, rank, percent).run(crew);
    } catch (Exception | AssertionError e) {
      endTheJob();
      throw e;
    }
  }

  @AfterAll
  void endTheJob() {
    if (crew != null) {
      crew.close();
      crew = null;
    }
  }
}
