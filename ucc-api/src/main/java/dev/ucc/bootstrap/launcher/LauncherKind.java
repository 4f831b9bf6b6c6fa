package dev.ucc.bootstrap.launcher;

import java.util.List;

/** The launchers that are recognised. Where no evidence says which is innermost, the first is. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are immutable.
enum LauncherKind {
  TORCHRUN(
      "torchrun",
      List.of("RANK", "WORLD_SIZE", "MASTER_PORT", "TORCHELASTIC_RUN_ID"),
      List.of("torchrun", "pt_elastic")),
  OPEN_MPI(
      "Open MPI",
      List.of("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE"),
      List.of("prterun", "prted", "prte", "orterun", "orted", "mpirun")),
  MPICH("MPICH", List.of("PMI_RANK", "PMI_SIZE", "PMI_FD", "PMI_ID"), List.of("hydra_pmi_proxy")),
  /** Both uccrun and a user who sets its variables by hand. */
  UCC("UCC_RANK", List.of("UCC_RANK", "UCC_WORLD_SIZE"), List.of()),
  SLURM("Slurm", List.of("SLURM_PROCID", "SLURM_JOB_ID", "SLURM_STEP_ID"), List.of("slurmstepd")),
  KUBERNETES("Kubernetes", List.of("JOB_COMPLETION_INDEX"), List.of());

  /** The variables that tell one launch from another. */
  final List<String> variables;

  /** The kernel's names for the processes that start its ranks. */
  final List<String> programs;

  private final String label;

  LauncherKind(String label, List<String> variables, List<String> programs) {
    this.label = label;
    this.variables = variables;
    this.programs = programs;
  }

  @Override
  public String toString() {
    return label;
  }
}
