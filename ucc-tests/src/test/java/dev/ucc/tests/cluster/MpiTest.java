package dev.ucc.tests.cluster;

import static dev.ucc.testing.Subprocess.require;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Under the real launchers of Open MPI and MPICH. */
class MpiTest extends ClusterScript {
  @Test
  void twoMpirunsAtOnceNeverMeet() throws Exception {
    require(MPIRUN);
    List<String> out =
        sh(
            """
            "$MPIRUN" -n 2 --oversubscribe --bind-to hwthread:overload-allowed sum 1 >first & first=$!
            "$MPIRUN" -n 2 --oversubscribe sum 10
            wait $first; cat first
            """);
    assertJobs(out, job(2, 2, 1), job(2, 2, 10));
  }

  @Test
  void mpirunAcrossHostsSaysWhatIsMissingAndMeetsInAFolder() throws Exception {
    require(MPIRUN);
    List<String> out =
        sh(
            """
            two_hosts
            across() { "$MPIRUN" --prtemca plm_ssh_agent "$PWD/bin/remote" -H n1,n2 "$@"; }
            fails across "$PWD/bin/sum" 1
            across -x UCC_RENDEZVOUS="$PWD/shared" "$PWD/bin/sum" 1
            """);
    assertSays(out, "UCC_RENDEZVOUS is not set");
    assertJobs(out, job(2, 1, 1));
  }

  @Test
  void twoMpiexecsAtOnceNeverMeet() throws Exception {
    require(MPIEXEC);
    List<String> out =
        sh(
            """
            "$MPIEXEC" -n 2 sh -c 'sum 1; exit $?' >first & first=$!
            "$MPIEXEC" -n 2 sum 10
            wait $first; cat first
            """);
    assertJobs(out, job(2, 2, 1), job(2, 2, 10));
  }

  @Test
  void mpiexecAcrossHostsNeedsNothingAndNamesAnAbsentRank() throws Exception {
    require(MPIEXEC);
    List<String> out =
        sh(
            """
            two_hosts
            across() { "$MPIEXEC" -launcher ssh -launcher-exec "$PWD/bin/remote" -hosts n1,n2 "$@"; }
            across -n 2 sum 1
            "$MPIEXEC" -launcher ssh -launcher-exec "$PWD/bin/remote" -hosts n1:2,n2:2 -n 4 \\
              java -cp "$TEST_CLASSES" dev.ucc.tests.cluster.Saver
            UCC_TIMEOUT=500ms fails across -n 2 sh -c '[ $PMI_RANK = 1 ] || sum 1'
            """);
    assertJobs(out, job(2, 1, 1));
    assertSays(out, "saved");
    assertSays(out, "rank 1 did not join");
  }

  @Test
  void aManagerTakesTheLaunchersRankAndSize() throws Exception {
    require(MPIEXEC);
    List<String> out =
        sh(
            """
            members() { "$MPIEXEC" -n 2 java -cp "$TEST_CLASSES" dev.ucc.tests.cluster.Member; }
            fails members
            export UCC_SECRET=shared UCC_LIGHTHOUSE=127.0.0.1:29510
            ucc lighthouse >/dev/null &
            members
            """);
    assertSays(out, "UCC_LIGHTHOUSE is not set");
    assertSays(out, "0 is 0 of 2");
    assertSays(out, "1 is 1 of 2");
  }

  @Test
  void theInnermostLauncherWins() throws Exception {
    require(MPIRUN, MPIEXEC);
    List<String> out =
        sh(
            """
            "$MPIRUN" -n 1 uccrun -n 2 sum 1
            uccrun -n 1 "$MPIRUN" --oversubscribe -n 1 "$MPIEXEC" -n 2 sum 10
            """);
    assertJobs(out, job(2, 2, 1), job(2, 2, 10));
  }
}
