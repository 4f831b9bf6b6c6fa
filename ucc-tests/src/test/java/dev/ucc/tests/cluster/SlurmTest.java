package dev.ucc.tests.cluster;

import static dev.ucc.testing.Subprocess.require;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Under a real Slurm of two nodes. It is slow to start, so one test does it all. */
class SlurmTest extends ClusterScript {
  @Test
  void stepsBatchScriptsAndTheExample() throws Exception {
    require("munged", "slurmctld", "slurmd", "srun", "sbatch");
    assumeTrue(ROOT, "Slurm's daemons need root");
    List<String> out =
        sh(
            """
            slurm
            cp -r "$EXAMPLES" examples
            script steps <<'END'
            set -e
            sum 1000
            srun -N 1 -n 2 --overlap sum 1 >first & first=$!
            srun -N 1 -n 2 --overlap sum 10
            wait $first; cat first
            srun -N 1 -n 1 uccrun -n 2 sum 100
            touch done
            END
            sbatch -Q -N 1 -n 4 -o steps.out bin/steps
            until [ -z "$(squeue -h -t pending,running)" ]; do sleep 0.2; done
            cat steps.out; test -e done
            fails srun -N 2 sum 1
            echo 'uccrun sum 10000' | script spread
            sbatch -Q -N 2 --ntasks-per-node=2 -o spread.out bin/spread
            until [ -z "$(squeue -h -t pending,running)" ]; do sleep 0.2; done
            cat spread.out
            sbatch -Q --ntasks-per-node=1 -o example.out examples/cluster/kmeans.sbatch
            until [ -z "$(squeue -h -t pending,running)" ]; do sleep 0.2; done
            cat example.out
            """);
    assertJobs(out, job(1, 1, 1000), job(2, 2, 1), job(2, 2, 10), job(2, 2, 100), job(4, 2, 10000));
    assertSays(out, "UCC_SECRET is not set");
    assertSays(out, "dimensions; ranks: 2");
    assertSays(out, "centre");
  }
}
