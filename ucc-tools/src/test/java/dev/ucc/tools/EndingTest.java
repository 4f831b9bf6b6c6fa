package dev.ucc.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tools.Run.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a job ends, it has the right status and leaves nothing behind. */
class EndingTest extends Sandbox {
  /** Makes a file of the job's, starts a child and an orphan, and prints all three pids. */
  private static final String FAMILY =
      """
      job=$(env | sed -n 's/^UCCRUN_JOB_\\(.*\\)=1$/\\1/p' | tr -d '\\n')
      touch "$UCC_TL_SHM_DIR/ucc-$job-0-$UCC_RANK"
      env -i sleep 300 &
      child=$!
      echo $$ $child $(sleep 300 >/dev/null 2>&1 & echo $!)
      """;

  private static List<String> readPids(Run run, int ranks) throws Exception {
    List<String> pids = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      pids.addAll(List.of(run.readLine().split(" ", -1)));
    }
    assertEquals(3L * ranks, pids.stream().filter(Sandbox::isRunning).count());
    return pids;
  }

  private static Optional<ProcessHandle> childOf(Run run, String name) {
    return run.process().children().filter(child -> nameOf(child).equals(name)).findAny();
  }

  private static String nameOf(ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid(), "comm")).strip();
    } catch (IOException _) {
      return "";
    }
  }

  private Run startInOwnGroup(String... arguments) throws Exception {
    List<String> inOwnGroup = List.of("setsid", "env", "--default-signal=INT,HUP");
    return start(join(inOwnGroup, tool(UccrunCommand.class, arguments)));
  }

  @Test
  void aFailureIsNamedAndTheRestAreEndedAfterTheirReports() throws Exception {
    String script =
        """
        case $UCC_RANK in
          0) read go; echo last words >&2; exit 7 ;;
          1) trap 'echo got TERM' TERM; %1$s while :; do wait; sleep 0.05; done 2>/dev/null ;;
          2) %1$s until grep -q 'rank 0' stderr-0; do sleep 0.01; done; echo report; kill $child; exit 9 ;;
        esac
        """
            .formatted(FAMILY);
    Run run = startUccrun("-n", "3", "--grace", "1", "sh", "-c", script);
    List<String> pids = readPids(run, 2);
    Result result = run.finish();
    assertEquals(7, result.status());
    assertEquals("report\ngot TERM\n", result.out());
    assertEquals(
        """
        last words
        uccrun: rank 0 (pid N) exited with status 7
        uccrun: rank 2 (pid N) exited with status 9
        uccrun: ending rank 1, still running 3 s later
        """,
        result.err().replaceAll("pid \\d+", "pid N"));
    assertEquals(List.of(), pids.stream().filter(Sandbox::isRunning).toList());
    assertEquals(List.of(), filesIn("sh m"));
  }

  @Test
  void aSignalThatKillsARankIsNamed() throws Exception {
    uccrun("-n", "2", "sh", "-c", "[ $UCC_RANK = 0 ] || kill -KILL $$")
        .assertFailed(137, "rank 1 ", "killed by signal 9");
  }

  @Test
  @Tag("long")
  void aRankThatSucceedsEndsNobody() throws Exception {
    Result result = uccrun("-n", "2", "sh", "-c", "[ $UCC_RANK = 0 ] || { sleep 3.5; echo on; }");
    assertEquals("on\n", result.cleanOut());
  }

  @Test
  void theTimeoutEndsAJobWhoseOutputNobodyReads() throws Exception {
    Run run = startUccrun("--timeout", "1", "yes");
    await("no timeout", () -> Files.size(run.errorFile()) > 0);
    await("the rank runs on", () -> childOf(run, "yes").isEmpty());
    run.finish().assertFailed(124, "reached its timeout; ending rank 0");
  }

  /** A terminal sends Ctrl-C to the whole process group, which a minus sign stands for. */
  @ParameterizedTest
  @CsvSource({
    "INT, -, 130",
    "INT, '', 130",
    "TERM, '', 143",
    "TERM, -, 143",
    "HUP, -, 129",
    "KILL, '', 137",
    "KILL, -, 137"
  })
  void aSignalToTheLauncherLeavesNothing(String signal, String group, int status) throws Exception {
    write("sh m/ucc-0123456789abcdef-0", "another job's");
    // A signal to the group may orphan the child first. Then only its environment marks it.
    String script = FAMILY.replace("env -i", group.isEmpty() ? "env -i" : "") + "wait";
    Run run = startInOwnGroup("-n", "2", "--max-restarts", "1", "sh", "-c", script);
    List<String> pids = readPids(run, 2);
    assertEquals(3, filesIn("sh m").size());

    run("bash", "-c", "kill -" + signal + " -- " + group + run.process().pid()).cleanOut();
    assertEquals(status, run.status());
    if (signal.equals("KILL")) {
      await("the job's files stay", () -> filesIn("sh m").size() == 1);
    }
    assertEquals(List.of(), pids.stream().filter(Sandbox::isRunning).toList());
    assertEquals(List.of("ucc-0123456789abcdef-0"), filesIn("sh m"));
    assertEquals("", Files.readString(run.errorFile()));
  }

  /** Plays a signal to the group in its worst order: the launcher learns of it last. */
  @ParameterizedTest
  @CsvSource({"HUP, -, 129", "TERM, exit 0, 143", "INT, exit 5, 130"})
  void ranksThatTheSignalEndsFirstAreNeitherBlamedNorRestarted(
      String signal, String trap, int status) throws Exception {
    String script = "trap '%s' %s; echo $$; read never".formatted(trap, signal);
    Run run = startInOwnGroup("--max-restarts", "1", "sh", "-c", script);
    long rank = Long.parseLong(run.readLine());
    ProcessHandle witness = childOf(run, "cat").orElseThrow();

    run("bash", "-c", "kill -%s %d %d".formatted(signal, witness.pid(), rank)).cleanOut();
    await("the rank is not reaped", () -> ProcessHandle.of(rank).isEmpty());
    run("bash", "-c", "kill -%s %d".formatted(signal, run.process().pid())).cleanOut();
    assertEquals(status, run.status());
    assertEquals("", Files.readString(run.errorFile()));
  }

  @Test
  void theLaunchersDeathEndsJvmsAndRemovesTheirClasses() throws Exception {
    write(
        "Hang.java",
        """
        void main() throws Exception {
          IO.println(ProcessHandle.current().pid());
          Thread.sleep(300_000);
        }
        """);
    Run run = startUccrun("Hang.java");
    String pid = run.readLine();
    assertTrue(isRunning(pid));
    assertEquals(1, filesIn("tmp").size());
    run.process().destroyForcibly();
    await("the classes stay", () -> filesIn("tmp").isEmpty());
    assertFalse(isRunning(pid));
  }
}
