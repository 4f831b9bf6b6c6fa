package dev.ucc.bootstrap.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.ConfigException;
import dev.ucc.bootstrap.JoinDeadline;
import dev.ucc.spi.ListenPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each launcher's variables mean, alone, nested and half-set. */
class DetectionTest {
  private static LauncherDetection place(String descent) {
    return Places.of(
        descent
            .replace("$srun", "SLURM_PROCID=1 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2")
            .replace("$ompi", "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=3")
            .replace("$pmi", "PMI_RANK=3 PMI_SIZE=4")
            .replace("$torch", "RANK=4 WORLD_SIZE=5")
            .replace("$ucc", "UCC_RANK=5 UCC_WORLD_SIZE=6 UCC_LAUNCHER=uccrun UCC_RENDEZVOUS=a:1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          java RANK=captain MASTER_PORT=1 SLURM_JOB_ID=1       | no launcher
          java SLURM_PROCID=0 SLURM_NTASKS=4                   | no launcher
          java SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_STEP_ID=4294967290 | no launcher
          java $srun SLURM_NTASKS=8                            | rank 1 of 2, from Slurm
          java JOB_COMPLETION_INDEX=1 UCC_WORLD_SIZE=2         | rank 1 of 2, from Kubernetes
          java JOB_COMPLETION_INDEX=1 WORLD_SIZE=2             | rank 1 of 2, from Kubernetes
          java $srun PMI_RANK=1 PMI_SIZE=2                     | rank 1 of 2, from Slurm
          java $srun PMI_RANK=1 PMI_SIZE=2 MPI_LOCALNRANKS=2   | rank 1 of 2, from MPICH
          java $ompi RANK=7                                    | rank 2 of 3, from Open MPI
          java RANK=7 UCC_RANK=0 UCC_WORLD_SIZE=1              | rank 0 of 1, from UCC_RANK
          slurmstepd > prted $srun > java $ompi                | rank 2 of 3, from Open MPI
          prted > srun $ompi > slurmstepd > java $srun         | rank 1 of 2, from Slurm
          slurmstepd > python $srun > sh $torch > java         | rank 4 of 5, from torchrun
          python > mpiexec $torch > sh $pmi > java             | rank 3 of 4, from MPICH
          prterun > uccrun $ompi > java $ucc                   | rank 5 of 6, from uccrun
          uccrun > prterun $ucc > java $ompi                   | rank 2 of 3, from Open MPI
          slurmstepd > java $srun $ucc $pmi                    | rank 1 of 2, from Slurm
          slurmstepd > java $srun UCC_RANK=0 UCC_WORLD_SIZE=9  | rank 0 of 9, from UCC_RANK
          python JOB_COMPLETION_INDEX=1 UCC_WORLD_SIZE=2 > java $torch | rank 4 of 5, from torchrun
          """)
  void findsTheInnermostLauncher(String descent, String expected) {
    assertEquals(expected, place(descent).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          java RANK=0                                 | WORLD_SIZE is not set
          java WORLD_SIZE=2                           | RANK is not set
          java RANK=2 WORLD_SIZE=2                    | RANK is "2"
          java $torch                                 | MASTER_ADDR is not set
          java $torch MASTER_ADDR=localhost           | MASTER_PORT is not set
          java OMPI_COMM_WORLD_RANK=0                 | OMPI_COMM_WORLD_SIZE is not set
          java PMI_ID=0 PMI_PORT=a:1                  | PMI_RANK is not set
          java SLURM_PROCID=1                         | SLURM_NTASKS is not set
          java JOB_COMPLETION_INDEX=0                 | UCC_WORLD_SIZE is not set
          java $ompi UCC_RANK=0                       | UCC_WORLD_SIZE is not set
          sh PMI_RANK=0 PMI_SIZE=1 > java RANK=1      | WORLD_SIZE is not set
          java UCC_RENDEZVOUS=a:1                     | UCC_RANK and UCC_WORLD_SIZE are not set
          java UCC_RANK=0 UCC_WORLD_SIZE=2            | UCC_RENDEZVOUS is not set
          java $ompi OMPI_COMM_WORLD_LOCAL_SIZE=1     | UCC_RENDEZVOUS is not set
          java $pmi MPI_LOCALNRANKS=1 UCC_SECRET=s    | UCC_RENDEZVOUS is not set
          java $pmi PMI_FD=99                         | UCC_RENDEZVOUS is not set
          java $pmi SLURM_NNODES=2                    | UCC_RENDEZVOUS is not set
          java $srun SLURM_STEP_NODELIST=n[1-2]       | UCC_SECRET is not set
          java $ompi UCC_RENDEZVOUS=nowhere           | UCC_RENDEZVOUS is "nowhere"
          java $ompi UCC_SECRET_FILE=/dev/null        | UCC_SECRET_FILE names /dev/null, which is empty
          java $srun SLURM_NNODES=2 SLURM_NODELIST=a,b | UCC_SECRET is not set
          java $torch LOCAL_WORLD_SIZE=1 MASTER_ADDR=localhost MASTER_PORT=1 | UCC_SECRET is not set
          java JOB_COMPLETION_INDEX=0 UCC_WORLD_SIZE=2 UCC_RENDEZVOUS=127.0.0.1:1 | UCC_SECRET is not set
          """)
  void saysAtOnceWhatIsMissing(String descent, String start) {
    String message = assertThrows(ConfigException.class, () -> choose(descent)).getMessage();
    assertTrue(message.startsWith(start), message);
  }

  private static void choose(String descent) throws Exception {
    LauncherDetection place = place(descent);
    LauncherRendezvous.unneeded(place);
    new RendezvousMethods(place, place.launcher, ListenPolicy.ANY)
        .choose(new JoinDeadline(place.settings, _ -> {}, Long::toString));
  }

  @Test
  void anOuterUccrunsStoreIsNotTheInnerJobs() {
    assertEquals("", place("uccrun > prterun $ucc > java $ompi").rendezvous());
    assertEquals("/b", place("sh $ucc > prterun UCC_RENDEZVOUS=/b > java $ompi").rendezvous());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"a | a", "a,b[1-2] | a", "n[007-012,20],m | n007", "r[1,3]n[2-4]-ib | r1n2-ib"})
  void readsSlurmsNodeList(String list, String first) {
    assertEquals(first, RendezvousMethods.firstNode(list));
  }
}
