package dev.ucc.tests.training;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tests.training.Entry.Kind;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The checker finds each fault that it is there for. Two members have committed one step. */
class LedgerTest {
  private static final long A = Entry.firstAttempt(1);
  private static final long B = Entry.firstAttempt(2);
  private static final List<Long> FIRST = List.of(A + 1, B + 1);
  private static final List<Long> SECOND = List.of(A + 2, B + 2);

  private final StepLog ledger = new StepLog(2);
  private final Model a = new Model(2);
  private final Model b = new Model(2);

  private void log(Kind kind, long attempt, long step, Model model, List<Long> contributors) {
    Entry entry = new Entry(kind, attempt, step, model.digest(), 0, contributors);
    ledger.add(Entry.parse(entry.toString()));
  }

  private void commit(long attempt, long step, Model model, List<Long> contributors) {
    model.replay(contributors);
    log(Kind.COMMIT, attempt, step, model, contributors);
  }

  private void assertFinds(long step, String words) {
    String faults = ledger.check(step).toString();
    assertTrue(faults.contains(words), faults);
  }

  @BeforeEach
  void commitTheFirstStep() {
    commit(A + 1, 1, a, FIRST);
    commit(B + 1, 1, b, FIRST);
    assertEquals(List.of(), ledger.check(1));
  }

  @Test
  void oneBitOfDifference() {
    commit(A + 2, 2, a, SECOND);
    b.replay(SECOND);
    b.weights[7] = Math.nextUp(b.weights[7]);
    log(Kind.COMMIT, B + 2, 2, b, SECOND);
    assertFinds(2, "the weights are not those");
  }

  @Test
  void aStepThatAllApplyTwice() {
    a.replay(SECOND);
    commit(A + 2, 2, a, SECOND);
    log(Kind.COMMIT, B + 2, 2, a, SECOND);
    assertFinds(2, "the weights are not those");
  }

  @Test
  void aStepThatIsCommittedTwice() {
    commit(A + 2, 1, a, FIRST);
    assertFinds(1, "not the member's next step");
  }

  @Test
  void aFailedStepThatIsPartlyApplied() {
    a.weights[0]++;
    log(Kind.ABORT, A + 2, 1, a, List.of());
    assertFinds(1, "the weights are not those");
  }

  @Test
  void decisionsThatDiffer() {
    commit(A + 2, 2, a, SECOND);
    log(Kind.ABORT, B + 2, 1, b, List.of());
    assertFinds(2, "the decisions differ");
  }

  @Test
  void twoGroupsThatCommitOneStep() {
    commit(A + 2, 2, a, List.of(A + 2));
    commit(B + 2, 2, b, List.of(B + 2));
    assertFinds(2, "two groups");
  }

  @Test
  void aStateThatNobodyHad() {
    log(Kind.LOAD, B + 2, 2, b, List.of());
    assertFinds(2, "nobody committed step 2");
  }
}
