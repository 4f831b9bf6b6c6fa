package dev.ucc.bootstrap.launcher;

import dev.ucc.ConfigException;
import java.util.ArrayList;
import java.util.List;

/** What one launcher's variables say of this process, unchecked. Either value may be empty. */
record LauncherVariables(
    LauncherKind launcher, String rankName, String rank, String sizeName, String size) {
  /** From here up, Slurm's step numbers stand for a batch script, an salloc shell and the like. */
  private static final long FIRST_SPECIAL_STEP = 0xfffffff0L;

  /** Returns a claim for each launcher that has left a trace, given the settings of ours. */
  static List<LauncherVariables> all(ProcessEnvironment around, String ownRank, String ownSize) {
    List<LauncherVariables> all = new ArrayList<>();
    // RANK is a common word: by itself it counts only if it is a number.
    if ((around.has("RANK") && around.has("WORLD_SIZE"))
        || isNumber(around.get("RANK", "WORLD_SIZE"))) {
      all.add(read(LauncherKind.TORCHRUN, around, "RANK", "WORLD_SIZE"));
    }
    if (around.has("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_RANK")
        && !isUccrunsOpenMpi(around)) {
      all.add(read(LauncherKind.OPEN_MPI, around, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"));
    }
    if (around.has("PMI_RANK", "PMI_SIZE", "PMI_ID") && !isSlurmsPmi(around)) {
      all.add(read(LauncherKind.MPICH, around, "PMI_RANK", "PMI_SIZE"));
    }
    String index = around.get("JOB_COMPLETION_INDEX");
    if (!ownRank.isEmpty() || (!ownSize.isEmpty() && index.isEmpty())) {
      all.add(
          new LauncherVariables(LauncherKind.UCC, "UCC_RANK", ownRank, "UCC_WORLD_SIZE", ownSize));
    }
    if (isSlurmTask(around)) {
      String size = around.has("SLURM_STEP_NUM_TASKS") ? "SLURM_STEP_NUM_TASKS" : "SLURM_NTASKS";
      all.add(read(LauncherKind.SLURM, around, "SLURM_PROCID", size));
    }
    if (!index.isEmpty()) {
      boolean torch = ownSize.isEmpty() && around.has("WORLD_SIZE");
      all.add(
          new LauncherVariables(
              LauncherKind.KUBERNETES,
              "JOB_COMPLETION_INDEX",
              index,
              torch ? "WORLD_SIZE" : "UCC_WORLD_SIZE",
              torch ? around.get("WORLD_SIZE") : ownSize));
    }
    return all;
  }

  private static LauncherVariables read(
      LauncherKind launcher, ProcessEnvironment around, String rank, String size) {
    return new LauncherVariables(launcher, rank, around.get(rank), size, around.get(size));
  }

  /**
   * uccrun gives MPI programs Open MPI's variables, and marks them with the namespace that it
   * found. An mpirun within the job sets another.
   */
  private static boolean isUccrunsOpenMpi(ProcessEnvironment around) {
    return around.get("UCCRUN_OMPI").equals("namespace=" + around.get("PMIX_NAMESPACE"));
  }

  /** A batch script has SLURM_PROCID=0 and SLURM_NTASKS too, but no step. */
  private static boolean isSlurmTask(ProcessEnvironment around) {
    String step = around.get("SLURM_STEP_ID", "SLURM_STEPID");
    if (step.isEmpty()) {
      return isNumber(around.get("SLURM_PROCID")) && !around.get("SLURM_PROCID").equals("0");
    }
    return isNumber(step) && Long.parseLong(step) < FIRST_SPECIAL_STEP;
  }

  /** With {@code --mpi=pmi2}, srun gives its tasks the variables of MPICH's launcher but one. */
  private static boolean isSlurmsPmi(ProcessEnvironment around) {
    return isSlurmTask(around)
        && !around.has("MPI_LOCALNRANKS")
        && around.get("PMI_RANK").equals(around.get("SLURM_PROCID"))
        && around.get("PMI_SIZE").equals(around.get("SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"));
  }

  private static boolean isNumber(String text) {
    return !text.isEmpty() && text.matches("[0-9]{1,18}");
  }

  boolean isWhole() {
    return !rank.isEmpty() && !size.isEmpty();
  }

  /** Returns the error for a claim that is not whole. */
  ConfigException halfSet() {
    String advice =
        switch (launcher) {
          case TORCHRUN -> "set both, as torchrun does, or neither";
          case UCC -> "set both, as uccrun does, or neither";
          case KUBERNETES -> "Kubernetes gives no size, so set it to the Job's completions";
          case MPICH -> "start the job with mpiexec, and without -pmi-port";
          case OPEN_MPI -> "start the job with mpirun";
          case SLURM -> "start the job with srun";
        };
    String given = rank.isEmpty() ? sizeName : rankName;
    return new ConfigException(
        "%s is not set, though %s; %s. To run alone, set UCC_RANK=0 and UCC_WORLD_SIZE=1"
            .formatted(
                rank.isEmpty() ? rankName : sizeName,
                rank.isEmpty() && size.isEmpty() ? "other variables of a rank are" : given + " is",
                advice));
  }
}
