package dev.ucc.tests.training;

import dev.ucc.tests.training.Scenario.Fault;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of fault once, in one job for as long as that stays sound. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("long")
class TrainingFaultsTest {
  private TrainingJob crew;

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
    "RESTART_LIGHTHOUSE, QUORUM, 1, 50",
    "KILL_WITH_LIGHTHOUSE, COMMIT, 1, 70",
    "KILL_ALL_WITH_LIGHTHOUSE, CHECKPOINT, 0, 0"
  })
  void survivorsAgreeAndTheVictimComesBack(Fault fault, Point point, int rank, int percent)
      throws Exception {
    try {
      if (crew == null) {
        crew = new TrainingJob("all", null);
        crew.start();
      }
      new Scenario(fault, point, rank, percent).run(crew);
    } catch (Exception | AssertionError e) {
      endTheJob();
      throw e;
    }
  }

  @ParameterizedTest
  @Timeout(300)
  @ValueSource(ints = {0, 2})
  void aPairThatIsCutCostsOneMemberForAWhile(int rank) throws Exception {
    endTheJob();
    Network network;
    try {
      network = new Network();
    } catch (IOException e) {
      network = Assumptions.abort(e.getMessage());
    }
    try (TrainingJob apart = new TrainingJob("tcp", network)) {
      apart.start();
      new Scenario(Fault.CUT_PAIR, Point.ALLREDUCE, rank, 0).run(apart);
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
