package dev.ucc.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.ucc.tools.Run.Result;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The time that ranks have to save, here and on another host, and what cuts it short. */
@Tag("long")
class SignalsTest extends Sandbox {
  private Run startOn(String host, String trap, String... options) throws Exception {
    write("ssh", "shift; exec \"$@\"\n");
    environment.put("UCC_TL_TCP_IFACE", "127.0.0.0/8");
    List<String> launcher =
        join(
            List.of("env", "--default-signal=INT"),
            tool(UccrunCommand.class, "--ssh", "sh ssh", "-H", host));
    String script = "trap " + trap + "; echo $$; while :; do sleep 0.05; done 2>/dev/null";
    return start(join(join(launcher, List.of(options)), List.of("sh", "-c", script)));
  }

  private void send(String signal, Run run) throws Exception {
    run("bash", "-c", "kill -" + signal + " " + run.process().pid()).cleanOut();
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "a"})
  void aRankHasTimeToSaveThoughTermComesTwice(String host) throws Exception {
    Run run = startOn(host, "'echo saving; sleep 7; echo saved; exit' TERM");
    run.readLine();
    send("TERM", run);
    assertEquals("saving", run.readLine());
    send("TERM", run);
    assertEquals(new Result(143, "saved\n", ""), run.finish());
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "a"})
  void theGraceEnds(String host) throws Exception {
    Run run = startOn(host, "'echo saving; sleep 20; echo saved' TERM", "--grace", "200ms");
    String pid = run.readLine();
    send("TERM", run);
    assertEquals(new Result(143, "saving\n", ""), run.finish());
    assertFalse(isRunning(pid));
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "a"})
  void aSecondCtrlCEndsTheRanksAtOnce(String host) throws Exception {
    Run run = startOn(host, "'trap \"\" TERM; sleep 0.1; echo saving' TERM", "--grace", "1h");
    String pid = run.readLine();
    send("INT", run);
    assertEquals("saving", run.readLine());
    send("INT", run);
    assertEquals(130, run.status());
    assertFalse(isRunning(pid));
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "a"})
  void usr1IsPassedOnAndUsr2IsNot(String host) throws Exception {
    Run run = startOn(host, "'echo warned; exit' USR1");
    run.readLine();
    send("USR2", run);
    await("no answer to USR2", () -> Files.size(run.errorFile()) > 0);
    send("USR1", run);
    assertEquals(new Result(0, "warned\n", "uccrun: still running: rank 0\n"), run.finish());
  }

  @Test
  void aReaderThatStopsReadingOutlastsNeitherTheTimeoutNorASignal() throws Exception {
    write("ssh", "shift; exec \"$@\"\n");
    environment.put("UCC_TL_TCP_IFACE", "127.0.0.0/8");
    Run local = startUccrun("--timeout", "1", "yes");
    Run finished = startUccrun("--timeout", "1", "head", "-c", "100000", "/dev/zero");
    Run remote = startUccrun("--timeout", "4", "--grace", "1", "--ssh", "sh ssh", "-H", "a", "yes");
    Run signalled = startUccrun("yes");
    signalled.readLine();
    send("TERM", signalled);
    assertEquals(
        List.of(124, 124, 124, 143),
        List.of(local.status(), finished.status(), remote.status(), signalled.status()));
  }
}
