package dev.ucc.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A managed job under uccrun, with real signals and hosts. */
class TrainingTest extends ClusterScript {
  private List<String> whileTraining(String options, String faults, String script)
      throws Exception {
    return sh(
        """
        two_hosts
        wait_for() { for file; do until [ -s $file ] || [ -e $file -a ${file%%-*} = of ]; do kill -0 $job; sleep 0.02; done; done; }
        learn() { exec uccrun %s -cp "$TEST_CLASSES" dev.ucc.tests.cluster.Learner %s 2>&1; }
        learn & job=$!
        wait_for pid-0 pid-1 pid-2
        ends_with() { status=0; wait $job || status=$?; [ $status = $1 ]; }
        %s
        """
            .formatted(options, faults, script));
  }

  @ParameterizedTest
  @CsvSource({"TERM, 143", "USR1, 138"})
  void onASignalAllSaveAndTheNextJobLosesNoStep(String signal, int status) throws Exception {
    List<String> out =
        whileTraining(
            "-n 3 --max-restarts 1",
            "",
            "kill -%s $job; ends_with %s; touch stop; (learn)".formatted(signal, status));
    long last =
        out.stream()
            .filter(line -> line.contains("has left at step "))
            .mapToLong(line -> Long.parseLong(line.replaceAll(".* ", "")))
            .max()
            .orElseThrow();
    assertEquals(3, Collections.frequency(out, "starts at " + last), out::toString);
    assertEquals(3, Collections.frequency(out, "finished"), out::toString);
    assertFalse(out.toString().contains("restarting"), out::toString);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "forgetful"})
  void oneThatIsPreemptedCostsTheOthersNoStep(String faults) throws Exception {
    List<String> out =
        whileTraining("-n 3", faults, "kill $(cat pid-0); wait_for of-2; touch stop; ends_with 0");
    assertEquals(2, Collections.frequency(out, "finished"), out::toString);
    assertFalse(out.contains("lost a step"), out::toString);
  }

  @Test
  void theJobOutlivesALostHost() throws Exception {
    List<String> out =
        whileTraining(
            "--ssh remote -H n1,n2,head --host-timeout 3s --heartbeat-timeout 2s --min-replicas 2",
            "",
            "pkill -KILL --ns $(cat pid-0) --nslist net; wait_for of-2; touch stop; ends_with 0");
    assertSays(out, "the job goes on without rank 0");
    assertEquals(2, Collections.frequency(out, "finished"), out::toString);
  }

  @Test
  void oneThatHangsShowsItsStackAndIsRestarted() throws Exception {
    List<String> out =
        whileTraining(
            "-n 3 --max-restarts 1 -x UCC_TIMEOUT=8s",
            "'hang 1'",
            "wait_for of-2; rm of-3; wait_for of-3; touch stop; ends_with 0");
    assertSays(out, "Learner.main");
    assertSays(out, "exited with status 124; restarting it");
    assertEquals(3, Collections.frequency(out, "finished"), out::toString);
  }

  @Test
  void withTheStateLostAndNoCheckpointTheJobFails() throws Exception {
    List<String> out =
        whileTraining(
            "-n 3 --max-restarts 5",
            "",
            "kill -KILL $(cat pid-0) $(cat pid-1) $(cat pid-2); ends_with 1");
    assertSays(out, "is lost: no member holds it, and none has a checkpoint");
    assertFalse(out.toString().contains("2 of 5"), out::toString);
  }
}
