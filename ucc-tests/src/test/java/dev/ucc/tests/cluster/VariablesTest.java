package dev.ucc.tests.cluster;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Real processes on several hosts, with the variables that torchrun and Kubernetes would set. */
class VariablesTest extends ClusterScript {
  @Test
  void torchrunAcrossHostsNeedsOnlyASecret() throws Exception {
    List<String> out =
        sh(
            """
            two_hosts
            export WORLD_SIZE=2 MASTER_ADDR=n1 MASTER_PORT=29500
            RANK=1 fails on n2 sum 1
            export UCC_SECRET=shared
            RANK=1 on n2 sum 1 >second & second=$!
            # As on Debian, the host's own name means a loopback address to itself.
            echo '127.0.1.1 n1' >own-hosts
            RANK=0 on n1 unshare --mount sh -c 'mount --bind own-hosts /etc/hosts && sum 1'
            wait $second; cat second
            """);
    assertSays(out, "UCC_SECRET is not set");
    assertJobs(out, job(2, 1, 1));
  }

  @Test
  void theManifestsVariablesServePodsWhoseNamesComeLate() throws Exception {
    List<String> out =
        sh(
            """
            two_hosts
            eval "$(awk '/name: UCC_/ { name = $3 } /value:/ { print "export " name "=" $2 }' \\
              "$EXAMPLES/cluster/kmeans-job.yaml")"
            mkdir /run/ucc; echo shared >/run/ucc/secret
            export UCC_WORLD_SIZE=2
            JOB_COMPLETION_INDEX=0 on n1 sum 1 >first & first=$!
            JOB_COMPLETION_INDEX=1 UCC_WARN_AFTER=1ms on n2 sum 1 2>warnings & second=$!
            until grep -s 'the host name is unknown' warnings; do kill -0 $second; sleep 0.1; done
            echo '10.9.0.1 kmeans-0.kmeans' >>/run/hosts
            wait $first; wait $second; cat first
            """);
    assertJobs(out, job(2, 1, 1));
  }

  @Test
  void rankZeroMayKnowItsHostByAnotherName() throws Exception {
    List<String> out =
        sh(
            """
            two_hosts
            export WORLD_SIZE=2 MASTER_PORT=29500 UCC_SECRET=shared
            RANK=1 MASTER_ADDR=n1 on n2 sum 1 >second & second=$!
            RANK=0 MASTER_ADDR=localhost on n1 sum 1
            wait $second; cat second
            """);
    assertJobs(out, job(2, 1, 1));
  }

  @Test
  void slurmsPmiIsSlurmEvenInAContainer() throws Exception {
    List<String> out =
        sh(
            """
            two_hosts
            export PMI_SIZE=2 PMI_FD=99 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 SLURM_STEP_NUM_NODES=2
            export SLURM_STEP_NODELIST='n[1-2]' UCC_SECRET=shared
            PMI_RANK=1 SLURM_PROCID=1 on n2 sum 1 >second & second=$!
            PMI_RANK=0 SLURM_PROCID=0 on n1 sum 1
            wait $second; cat second
            """);
    assertJobs(out, job(2, 1, 1));
  }
}
