package dev.ucc.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Ucc;
import java.util.List;
import org.junit.jupiter.api.Test;

/** As on macOS, there is no {@code /dev/shm}, {@code /proc}, {@code /sys} or {@code taskset}. */
final class WithoutLinuxFilesTest extends ClusterScript {
  // Without /proc, Linux's java cannot find its own libraries.
  private static final String HIDE =
      """
      mount --bind /dev/null "$(command -v taskset)"
      for folder in /dev/shm /sys /proc; do mount -t tmpfs -o ro none $folder; done
      export LD_LIBRARY_PATH=${TEST_JAVA%%/bin/java}/lib
      program='%s'
      """
          .formatted(Program.class.getName());

  static final class Program {
    static void main(String[] mode) throws InterruptedException {
      if (mode[0].equals("local")) {
        Ucc.runLocal(2, team -> IO.println("sum " + team.allreduce(1L, ReduceOp.SUM)));
        return;
      }
      try (Context context = Ucc.init()) {
        long sum = context.world().allreduce(1L, ReduceOp.SUM);
        IO.println("sum " + sum + " by " + context.statistics().callsByAlgorithm().keySet());
        if (mode[0].equals("fail")) {
          if (context.world().rank() == 1) {
            System.exit(3);
          }
          Thread.currentThread().join();
        }
      }
    }
  }

  @Test
  void theLauncherAndLocalRunsUseTcp() throws Exception {
    String launched = "sum 2 by [allreduce/tcp/recursive_doubling]";
    assertEquals(
        List.of(launched, launched, "sum 2", "sum 2"),
        sh(
            HIDE
                + """
            uccrun -n 2 -cp "$TEST_CLASSES" "$program" launched 2>&1
            java -cp "$TEST_CLASSES" "$program" local 2>&1
            """));
  }

  @Test
  void aFailedJobsOtherRanksAreEnded() throws Exception {
    List<String> out =
        sh(
            HIDE
                + """
        uccrun -n 2 -cp "$TEST_CLASSES" "$program" fail 2>&1 || echo "status $?"
        umount /proc
        echo "left: $(cat /proc/[0-9]*/comm | grep -c java)"
        """);
    assertSays(out, "status 3, left: 0");
  }

  @Test
  void theScriptsKeepTheirOutput() throws Exception {
    assertSays(
        sh(HIDE + "source \"$EXAMPLES/../bin/common.sh\"; open_standard_streams; echo kept"),
        "kept");
  }
}
