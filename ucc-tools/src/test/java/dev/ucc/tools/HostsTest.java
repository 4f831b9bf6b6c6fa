package dev.ucc.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tools.Run.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other hosts as a user's wrapper makes them: it runs the command here, under the host's name. */
class HostsTest extends Sandbox {
  private static final String SSH = "sh 'my ssh' --quiet";

  @BeforeEach
  void writeWrapper() throws IOException {
    write("my ssh", "export UCC_HOST_ID=$2; echo $2 >> contacted; shift 2; exec \"$@\"\n");
    environment.put("UCC_TL_TCP_IFACE", "127.0.0.0/8");
  }

  private Run startOn(String hosts, String... arguments) throws IOException {
    List<String> options = tool(UccrunCommand.class, "--ssh", SSH, "-H", hosts);
    return start(join(options, List.of(arguments)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-host a:2,b --oversubscribe --allow-run-as-root | a a b",
        "-machinefile hosts --map-by node -np 3 | a fd00::1 a",
        "-f hosts -ppn 1 | a fd00::1",
        "-N 2 | localhost localhost",
      })
  void aDryRunShowsThePlacesAndContactsNobody(String options, String hosts) throws Exception {
    write("hosts", "a slots=2\n[fd00::1]:2\n");
    List<String> command = tool(UccrunCommand.class, options.split(" ", -1));
    Run run = start(join(command, List.of("--ssh", SSH, "--dry-run", "X.java", "it's", "1\n2")));
    StringBuilder expected = new StringBuilder();
    int rank = 0;
    for (String host : hosts.split(" ", -1)) {
      expected.append("rank %d host %s X.java 'it'\\''s' '1'$'\\n''2'\n".formatted(rank++, host));
    }
    assertEquals(expected.toString(), run.finish().cleanOut().replaceAll(" # .*", ""));
    assertFalse(Files.exists(folder.resolve("contacted")));
  }

  @Test
  void eachHostHasOneConnectionAndCountsItsOwnRanks() throws Exception {
    write(
        "in here/show", "#!/bin/sh\necho $UCC_RANK ${UCC_HOST_ID-here} $UCC_LOCAL_RANK ${PWD##*/}");
    assertTrue(folder.resolve("in here/show").toFile().setExecutable(true));
    Run run = startOn("a:2,localhost,127.0.0.1", "--map-by", "node", "-wdir", "in here", "./show");
    assertEquals(
        List.of("0 a 0 in here", "1 here 0 in here", "2 here 1 in here", "3 a 1 in here"),
        run.finish().sortedLines());
    assertEquals("a\n", Files.readString(folder.resolve("contacted")));
  }

  @Test
  void theVariablesOfNcclUcxAndOpenMpGoToOtherHosts() throws Exception {
    write("my ssh", "shift 2; exec env -i \"PATH=$PATH\" \"HOME=$HOME\" \"$@\"\n");
    List.of("NCCL_DEBUG", "UCX_TLS", "OMP_PLACES", "NCCL_HOSTID", "OTHER")
        .forEach(name -> environment.put(name, name));
    Run run = startOn("a", "sh", "-c", "echo $NCCL_DEBUG $UCX_TLS $OMP_PLACES $NCCL_HOSTID $OTHER");
    assertEquals("NCCL_DEBUG UCX_TLS OMP_PLACES\n", run.finish().cleanOut());
  }

  @Test
  void muchInputPassesThroughAndTheStatusComesBack() throws Exception {
    String text = "0123456789 abcdefghijklmnopqrstuvwxyz\n".repeat(100_000) + "no newline";
    write("input", text);
    List<String> job =
        tool(
            UccrunCommand.class, "--ssh", SSH, "-H", "a", "sh", "-c", "cat; echo last >&2; exit 7");
    Result result = start(join(List.of("sh", "-c", "exec \"$@\" < input", "sh"), job)).finish();
    assertTrue(text.equals(result.out()), "the output differs from the input");
    assertEquals(7, result.status());
    assertTrue(
        result.err().matches("last\nuccrun: rank 0 \\(a, pid \\d+\\) exited with status 7\n"),
        result.err());
  }

  @Test
  @Tag("long")
  void outputThatNobodyReadsHoldsUpItsRankButNotTheJobsEnd() throws Exception {
    String script =
        """
        if [ $UCC_RANK = 0 ]; then echo $$ > pid; head -c 100000000 /dev/zero; : > finished; fi
        until [ -s pid ]; do sleep 0.05; done; exit 3
        """;
    Run run = startOn("a:2", "sh", "-c", script);
    Path pid = folder.resolve("pid");
    await("rank 0's start", () -> Files.exists(pid) && Files.size(pid) > 0);
    await("rank 0's end", () -> !isRunning(Files.readString(pid).strip()));
    assertFalse(Files.exists(folder.resolve("finished")));
    run.finish().assertFailed(3, "rank 1 (a, pid");
  }

  @Test
  void aSignalEndsTheRanksAndKeepsTheirLastWords() throws Exception {
    Run run = startOn("a", "sh", "-c", "trap 'echo bye; exit' TERM; echo up; sleep 600 & wait");
    assertEquals("up", run.readLine());
    run.process().toHandle().destroy();
    assertEquals(new Result(143, "bye\n", ""), run.finish());
  }

  @Test
  void aKilledAgentIsALostHost() throws Exception {
    Run run = startOn("a", "sh", "-c", "kill -KILL $PPID; exec sleep 600");
    run.finish().assertFailed(1, "lost host a: the connection closed");
  }

  @Test
  void theTimeoutCoversAHostThatNeverAnswers() throws Exception {
    write("my ssh", "exec sleep 600\n");
    startOn("a", "--timeout", "300ms", "true").finish().assertFailed(124, "waiting for a");
  }

  @Test
  @Tag("long")
  void whatAHostLacksIsNamed() throws Exception {
    startOn("a", "no-such-command").finish().assertFailed(127, "host a: 'no-such-command' is not");
    startOn("a", "-wdir", "absent", "true").finish().assertFailed(1, "host a: cannot enter");
    uccrun("--ssh", "no-ssh", "-H", "a", "true").assertFailed(1, "no command 'no-ssh'");
  }

  @Test
  @Tag("long")
  void perfRunsOnHostsThatFillOneCacheAtOnce() throws Exception {
    List<String> perf =
        tool(
            UccCommand.class,
            "perf",
            "--ssh",
            SSH,
            "-H",
            "a,b",
            "--sizes",
            "8",
            "--iterations",
            "2");
    String table = start(perf).finish().cleanOut();
    assertTrue(table.contains("tcp"), table);
  }

  @Test
  void theLauncherKeepsToAFileOfSettings() throws Exception {
    environment.remove("UCC_TL_SHM_DIR");
    write("job.conf", "UCC_TL_SHM_DIR = sh m\nUCC_TL_TCP_PORT_RANGE = 20100-20199\n");
    String script = ": > \"sh m/ucc-$UCCRUN_ID-0\" && echo $UCC_RENDEZVOUS $UCC_LIGHTHOUSE";
    String out = uccrun("-x", "UCC_CONFIG_FILE=job.conf", "sh", "-c", script).cleanOut();
    assertTrue(out.matches("(127.0.0.1:201\\d\\d\\s){2}"), out);
    assertEquals(List.of(), filesIn("sh m"));
  }

  @Test
  @Tag("long")
  void aHostFilesPortReachesSsh() throws Exception {
    write("my ssh", "echo \"$*\" > contacted; shift 4; exec \"$@\"\n");
    write("hosts", "localhost port=2222\n");
    uccrun("--ssh", SSH, "-f", "hosts", "true").cleanOut();
    assertEquals(
        "--quiet -p 2222 localhost /bin/sh\n", Files.readString(folder.resolve("contacted")));
  }
}
