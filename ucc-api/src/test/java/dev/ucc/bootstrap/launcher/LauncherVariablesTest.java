package dev.ucc.bootstrap.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LauncherVariablesTest {
  private static List<LauncherKind> claims(String namespace) {
    Map<String, String> variables =
        Map.of(
            "OMPI_COMM_WORLD_RANK",
            "1",
            "OMPI_COMM_WORLD_SIZE",
            "2",
            "UCCRUN_OMPI",
            "namespace=",
            "PMIX_NAMESPACE",
            namespace);
    return LauncherVariables.all(new ProcessEnvironment(variables, List.of()), "1", "2").stream()
        .map(LauncherVariables::launcher)
        .toList();
  }

  @Test
  void openMpisVariablesFromUccrunAreNoClaimButThoseOfAnMpirunWithinItAre() {
    assertEquals(List.of(LauncherKind.UCC), claims(""));
    assertEquals(List.of(LauncherKind.OPEN_MPI, LauncherKind.UCC), claims("prterun-1"));
  }
}
