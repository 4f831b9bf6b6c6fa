package dev.ucc.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tools.Run.Result;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RestartTest extends Sandbox {
  private static List<String> notices(Result result) {
    return result.err().replaceAll("pid \\d+", "pid N").lines().toList();
  }

  @Test
  void onlyTheFailedRankStartsAgain() throws Exception {
    String script =
        """
        echo $UCC_RANK:$UCC_RESTART_COUNT
        case $UCC_RANK:$UCC_RESTART_COUNT in
          0:*) until [ -e back ]; do sleep 0.01; done ;;
          1:0) exit 3 ;;
          1:1) kill -KILL $$ ;;
          1:2) touch back ;;
        esac
        """;
    Result result = uccrun("-n", "2", "--max-restarts", "2", "sh", "-c", script);
    assertEquals(0, result.status());
    assertEquals(List.of("0:0", "1:0", "1:1", "1:2"), result.out().lines().sorted().toList());
    assertEquals(
        List.of(
            "uccrun: rank 1 (pid N) exited with status 3; restarting it (1 of 2)",
            "uccrun: rank 1 (pid N) was killed by signal 9; restarting it (2 of 2)"),
        notices(result));
  }

  @Test
  void beyondTheLimitTheJobFailsWithTheLastStatus() throws Exception {
    Result result = uccrun("--max-restarts", "1", "sh", "-c", "exit $((3 + UCC_RESTART_COUNT))");
    assertEquals(4, result.status());
    assertEquals(
        List.of(
            "uccrun: rank 0 (pid N) exited with status 3; restarting it (1 of 1)",
            "uccrun: rank 0 (pid N) exited with status 4; it has no restart left"),
        notices(result));
  }

  @Test
  void eachRankHasItsOwnLimitAndMayOutliveTheOthers() throws Exception {
    String script =
        """
        [ $UCC_RANK = 0 ] || until [ -s pid ] && [ ! -e /proc/$(cat pid) ]; do sleep 0.01; done
        [ $UCC_RESTART_COUNT = 1 ] && echo $$ >pid
        """;
    uccrun("-n", "2", "--max-restarts", "1", "sh", "-c", script)
        .assertFailed(0, "rank 0 (", "rank 1 (");
  }

  @Test
  void aDeadRanksChildrenEndBeforeItStartsAgainAndOthersLive() throws Exception {
    String script =
        """
        case $UCC_RANK:$UCC_RESTART_COUNT in
          0:0) sleep 300 & echo $! >dead; until [ -s living ]; do sleep 0.01; done; exit 1 ;;
          0:1) cat dead living; read go; touch over ;;
          1:0) sleep 300 & echo $! >living; until [ -e over ]; do sleep 0.01; done; kill $! ;;
        esac
        """;
    Run run = startUccrun("-n", "2", "--max-restarts", "1", "sh", "-c", script);
    assertFalse(isRunning(run.readLine()));
    assertTrue(isRunning(run.readLine()));
    assertEquals(0, run.finish().status());
  }

  @Test
  @Tag("long")
  void beforeItsInitARankRestartsAloneAndAfterItWithAll() throws Exception {
    write(
        "Plain.java",
        """
        void main() throws Exception {
          String life = System.getenv("UCC_RANK") + ":" + System.getenv("UCC_RESTART_COUNT");
          if (life.equals("1:0")) {
            System.exit(3);
          }
          try (var context = dev.ucc.Ucc.init()) {
            context.world().barrier();
            IO.println(life);
            context.world().barrier();
            if (life.equals("1:1")) {
              Runtime.getRuntime().halt(4);
            } else if (life.equals("0:0")) {
              Thread.sleep(Long.MAX_VALUE);
            }
          }
          System.exit(life.equals("0:2") ? 5 : 0);
        }
        """);
    Result result = uccrun("-n", "2", "--max-restarts", "3", "Plain.java");
    assertEquals(0, result.status(), result.err());
    assertEquals(
        List.of("0:0", "0:2", "0:3", "1:1", "1:2", "1:3"), result.out().lines().sorted().toList());
    assertEquals(
        List.of(
            "uccrun: rank 1 (pid N) exited with status 3; restarting it (1 of 3)",
            "uccrun: rank 1 (pid N) exited with status 4",
            "uccrun: restarting all ranks (2 of 3)",
            "uccrun: rank 0 (pid N) exited with status 5",
            "uccrun: restarting all ranks (3 of 3)"),
        notices(result).stream().filter(line -> line.startsWith("uccrun")).toList());
    assertEquals(List.of(), filesIn("sh m"));
  }

  @Test
  @Tag("long")
  void withKeepGoingTheOthersRunOnAndTheJobStillFails() throws Exception {
    Result result =
        uccrun(
            "-n", "2", "--keep-going", "sh", "-c", "[ $UCC_RANK = 0 ] || exit 3; sleep 4; echo on");
    assertEquals(List.of(3, "on\n"), List.of(result.status(), result.out()));
  }

  @Test
  void theFilesOfAContextWithItsOwnIdAreRemovedToo() throws Exception {
    write(
        "Inner.java",
        """
        import dev.ucc.*;

        void main() {
          Ucc.builder().callLocal(2, team -> {
            // Rank 0's file keeps its name, since rank 1 never comes to map it.
            if (team.rank() == 0) {
              team.barrier();
            }
            while (new File(System.getenv("UCC_TL_SHM_DIR")).list().length == 0) {
              Thread.yield();
            }
            Runtime.getRuntime().halt(9);
            return 0;
          });
        }
        """);
    uccrun("Inner.java").assertFailed(9);
    assertEquals(List.of(), filesIn("sh m"));
  }
}
