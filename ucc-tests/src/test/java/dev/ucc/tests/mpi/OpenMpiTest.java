package dev.ucc.tests.mpi;

import static dev.ucc.testing.Subprocess.require;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tests.cluster.ClusterScript;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A C program on Open MPI gives the expected values. Its Java twin runs under the same mpirun. */
class OpenMpiTest extends ClusterScript {
  @Test
  void theSubtleRulesAreThoseOfOpenMpi() throws Exception {
    require(MPIRUN, "gcc");
    List<String> out =
        sh(
            """
            home=${MPIRUN%/bin/mpirun}
            gcc -std=gnu11 -Wall -Werror -I"$home/include" "$EXAMPLES/../ucc-tests/src/test/c/mpi/rules.c" \\
              -L"$home/lib" -Wl,-rpath,"$home/lib" -lmpi -o rules
            five() { "$MPIRUN" -n 5 --oversubscribe --bind-to none --mca pml ob1 --mca btl self,sm "$@"; }
            five ./rules
            five java --enable-native-access=ALL-UNNAMED -cp "$TEST_CLASSES" dev.ucc.tests.mpi.Rules
            """);
    int end = out.indexOf("end") + 1;
    assertTrue(end > 1, out::toString);
    assertIterableEquals(out.subList(0, end), out.subList(end, out.size()));
  }
}
