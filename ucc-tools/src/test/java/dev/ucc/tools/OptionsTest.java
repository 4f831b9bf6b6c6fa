package dev.ucc.tools;

import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.tools.Run.Result;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest extends Sandbox {
  @Test
  void eachRankLearnsItsPlace() throws Exception {
    environment.put("UCC_RANK", "7");
    Result result =
        uccrun("-np", "3", "sh", "-c", "echo $UCC_RANK $UCC_LOCAL_RANK $UCC_WORLD_SIZE");
    assertEquals(List.of("0 0 3", "1 1 3", "2 2 3"), result.sortedLines());
  }

  @Test
  void ranksMayOutnumberCores() throws Exception {
    int ranks = Runtime.getRuntime().availableProcessors() + 30;
    Result result = uccrun("-n" + ranks, "printenv", "UCC_RANK");
    assertEquals(ranks, result.sortedLines().stream().distinct().count());
  }

  @Test
  void allThatFollowsTheProgramIsItsOwn() throws Exception {
    write("file", "expanded");
    Result result =
        uccrun("printf", "<%s>", "--help", "-n", "", "--", "a b", "@file", "\"q\"", "${HOME}", "*");
    assertEquals("<--help><-n><><--><a b><@file><\"q\"><${HOME}><*>", result.cleanOut());
  }

  @Test
  void variablesAreSetOrPassedOn() throws Exception {
    environment.put("KEPT", "k");
    Result result =
        uccrun("-x", "A=1, $2=3", "-x", "KEPT", "-x", "EMPTY=", "printenv", "A", "KEPT", "EMPTY");
    assertEquals("1, $2=3\nk\n\n", result.cleanOut());
  }

  @Test
  void anUnsetVariableGetsAWarning() throws Exception {
    assertEquals(
        new Result(0, "", "uccrun: warning: -x ABSENT is not set here\n"),
        uccrun("-x", "ABSENT", "true"));
  }

  @Test
  void ranksGetBackWhatTheScriptsSetAside() throws Exception {
    environment.put("UCCRUN_SAVED_JAVA_TOOL_OPTIONS", "-Da=b");
    environment.put("UCCRUN_SAVED_LC_ALL", "");
    environment.put("LC_ALL", "C.UTF-8");
    String script = "echo $JAVA_TOOL_OPTIONS ${LC_ALL-unset} ${UCCRUN_SAVED_LC_ALL-unset}";
    assertEquals("-Da=b unset unset\n", uccrun("sh", "-c", script).cleanOut());
  }

  @Test
  void ranksAreBoundToCpusInTurnIfAsked() throws Exception {
    String script = "grep Cpus_allowed_list /proc/self/status | cut -f2";
    assertEquals(run("sh", "-c", script).cleanOut(), uccrun("sh", "-c", script).cleanOut());

    int cpus = Integer.parseInt(run("nproc").cleanOut().strip());
    List<String> bound =
        uccrun("-n", "3", "--cpus-per-rank", "1", "sh", "-c", script).sortedLines();
    assertTrue(bound.stream().allMatch(list -> list.matches("\\d+")), bound::toString);
    assertEquals(Math.min(3, cpus), bound.stream().distinct().count());
  }

  @Test
  void byDefaultRanksShareOutTheCpusIfThatComesOutEven() throws Exception {
    String script = "grep Cpus_allowed_list /proc/self/status | cut -f2";
    String all = run("sh", "-c", script).cleanOut().strip();
    int cpus = Integer.parseInt(run("nproc").cleanOut().strip());

    assumeTrue(cpus > 1 && cpus <= 64 && cpus == Runtime.getRuntime().availableProcessors());

    List<String> shares = uccrun("-n", "" + cpus, "sh", "-c", script).sortedLines();
    assertEquals(cpus, shares.stream().filter(list -> list.matches("[0-9]+")).distinct().count());
    assertEquals(
        shares.stream().flatMap(share -> Stream.of(share, share)).toList(),
        uccrun("-n", "" + 2 * cpus, "sh", "-c", script).sortedLines());
    assertEquals(
        nCopies(cpus + 1, all), uccrun("-n", "" + (cpus + 1), "sh", "-c", script).sortedLines());
    assertEquals(
        nCopies(2, all),
        uccrun("-n", "2", "--cpus-per-rank", "all", "sh", "-c", script).sortedLines());
  }

  @Test
  void helpListsEveryOption() throws Exception {
    String help = uccrun("--help").cleanOut();
    for (String option :
        "-np -cp -x -J --tag-output --timeout --cpus-per-rank --max-restarts".split(" ", -1)) {
      assertTrue(help.contains(option), help);
    }
    assertTrue(uccrun("--version").cleanOut().startsWith("uccrun "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "-n 0 true | '0' is not a number from 1",
        "-n 2 | PROGRAM",
        "--max-restarts many true | 'many' is not a number from 0",
        "-x UCC_LIGHTHOUSE=127.0.0.1:1 true | UCC_SECRET must hold its secret",
        "--timeout soon true | 'soon' is not a time",
        "--tag-outptu true | --tag-output",
        "-x =1 true | NAME=VALUE",
        "-n 999999 true | one host takes at most 4096",
        "--bind-to none --cpus-per-rank 1 true | contradict",
        "--cpus-per-rank 99999 true | may use only",
        "-J-Xmx1g true | are for a .java file",
      })
  void misuseIsExplained(String arguments, String words) throws Exception {
    uccrun(arguments.split(" ", -1)).assertFailed(2, words);
  }

  @Test
  @Tag("long")
  void aDryRunShowsTheBindingAndRanksGetTheirShareOfThreads() throws Exception {
    environment.put("OMP_NUM_THREADS", "");
    assertEquals(
        "rank 0 host localhost true # not bound\n",
        uccrun("--bind-to", "none", "--dry-run", "true").cleanOut());
    String shown = uccrun("--bind-to", "core", "--dry-run", "true").cleanOut();
    assertTrue(shown.matches("rank 0 host localhost true # CPUs [0-9,]+\n"), shown);
    assertEquals("1\n", uccrun("--bind-to", "core", "printenv", "OMP_NUM_THREADS").cleanOut());
    int ranks = Runtime.getRuntime().availableProcessors() + 1;
    assertEquals(
        nCopies(ranks, "1"), uccrun("-n", "" + ranks, "printenv", "OMP_NUM_THREADS").sortedLines());
    environment.put("OMP_NUM_THREADS", "77");
    assertEquals("77\n", uccrun("printenv", "OMP_NUM_THREADS").cleanOut());
  }
}
