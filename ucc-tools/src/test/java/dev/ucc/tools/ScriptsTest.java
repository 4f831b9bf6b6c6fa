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
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs copies of the scripts in a small checkout, with stand-ins for Maven and the JDK. */
class ScriptsTest extends Sandbox {
  private static final String SOURCE = "a checkout/ucc-tools/src/main/A.java";

  /** "Compiles" by copying the source to a jar. */
  private static final String MAVEN =
      """
      echo "$PWD $JAVA_HOME $*" >>"$MAVEN_HOME/calls"
      while [ -e "$MAVEN_HOME/hold" ]; do sleep 0.01; done
      if grep broken ucc-tools/src/main/A.java; then exit 1; fi
      mkdir -p ucc-tools/target/lib
      cat ucc-tools/src/main/*.java >ucc-tools/target/ucc-tools-1.jar
      """;

  /** Prints its JDK's name, the jar's text, what follows the class path, and its input. */
  private static final String JAVA_STAND_IN =
      """
      while [ $# -gt 0 ] && [ "$1" != -cp ]; do shift; done
      jar=${2%'*'}ucc-tools-1.jar
      shift 2
      printf '%s|' "$(basename "${0%/bin/java}")" "$(cat "$jar")" "$@"
      printf '%s' "${JAVA_TOOL_OPTIONS:+options leaked}${UCCRUN_SAVED_JAVA_TOOL_OPTIONS-}"
      cat
      """;

  private String ucc;

  @BeforeEach
  void makeCheckout() throws IOException {
    for (String name : List.of("common.sh", "ucc", "uccrun", "verify")) {
      write("a checkout/bin/" + name, Files.readString(Path.of("../bin", name)))
          .toFile()
          .setExecutable(true);
    }
    for (String name : List.of("pom.xml", ".mvn/jvm.config", "ucc-tools/pom.xml")) {
      write("a checkout/" + name, "");
    }
    write(SOURCE, "one");
    script("maven/bin/mvn", MAVEN);
    environment.put("MAVEN_HOME", folder.resolve("maven").toString());
    environment.put("JAVA_HOME", jdk("jdk", "25.0.1").toString());
    environment.put("HOME", folder.toString());
    ucc = folder.resolve("a checkout/bin/ucc").toString();
  }

  private void script(String name, String text) throws IOException {
    write(name, "#!/bin/sh\n" + text).toFile().setExecutable(true);
  }

  private Path jdk(String name, String version) throws IOException {
    script(name + "/bin/java", JAVA_STAND_IN);
    script(name + "/bin/javac", "");
    return write(name + "/release", "JAVA_VERSION=\"" + version + "\"").getParent();
  }

  private List<String> mavenCalls() throws IOException {
    return Files.readAllLines(folder.resolve("maven/calls"));
  }

  /** Returns the text of the jar that the command runs. */
  private String jar() throws Exception {
    return run(ucc).out().split("\\|", -1)[1];
  }

  @Test
  void theFirstUseThroughALinkBuildsAndKeepsArgumentsAndInput() throws Exception {
    Files.createSymbolicLink(folder.resolve("link"), Path.of("a checkout/bin/uccrun"));
    Run run = start(List.of("./link", "a b", "", "*"));
    run.write("input");
    Result result = run.finish();
    assertEquals("jdk|one|dev.ucc.tools.UccrunCommand|a b||*|input", result.out());
    assertEquals(1, result.err().lines().count());
    assertTrue(result.err().contains("building UCC"), result.err());
    assertEquals("jdk|one|dev.ucc.tools.UccCommand|", run(ucc).cleanOut());
  }

  @Test
  void onlyAChangeOfMainSourcesBuildsAgain() throws Exception {
    assertEquals("one", jar());
    write("a checkout/ucc-tools/src/test/ATest.java", "");
    write("a checkout/README.md", "");
    assertEquals("one", jar());
    assertEquals(1, mavenCalls().size());

    write(SOURCE, "two");
    assertEquals("two", jar());
    Path added = write("a checkout/ucc-tools/src/main/B.java", "more");
    assertEquals("twomore", jar());
    Files.delete(added);
    assertEquals("two", jar());
  }

  @Test
  void commandsThatStartTogetherShareOneBuild() throws Exception {
    Path hold = write("maven/hold", "");
    List<Run> runs = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      Run run = start(List.of(ucc));
      runs.add(run);
      await("it neither builds nor waits", () -> Files.size(run.errorFile()) > 0);
    }
    Files.delete(hold);
    for (Run run : runs) {
      assertEquals("jdk|one|dev.ucc.tools.UccCommand|", run.finish().out());
    }
    assertEquals(1, mavenCalls().size());
  }

  @Test
  void aFailedBuildIsShownAndNoOlderOneRuns() throws Exception {
    assertEquals("one", jar());
    write(SOURCE, "broken");
    for (int i = 0; i < 2; i++) {
      Result result = run(ucc);
      result.assertFailed(1, "broken", "the build failed");
      assertEquals("", result.out());
    }
    assertFalse(filesIn("a checkout/.build").toString().contains("work"));
  }

  @Test
  void aRecentJdkIsFoundWhereTheDefaultIsOld() throws Exception {
    // No JDK of the machine's own is recent enough for this copy.
    Path common = folder.resolve("a checkout/bin/common.sh");
    Files.writeString(
        common, Files.readString(common).replaceFirst("java_release=\\d+", "java_release=900"));
    String path = System.getenv("PATH");
    environment.put("PATH", folder.resolve("jdk/bin") + ":" + path);
    run(ucc).assertFailed(1, "found no JDK 900", "JAVA_HOME", "https://");

    jdk(".sdkman/candidates/java/usual", "901");
    assertTrue(run(ucc).out().startsWith("usual|"));
    environment.put("PATH", jdk("on path", "900").resolve("bin") + ":" + path);
    assertTrue(run(ucc).out().startsWith("on path|"));
    environment.put("JAVA_HOME", jdk("chosen", "900.0.2").toString());
    assertTrue(run(ucc).out().startsWith("chosen|"));
    jdk("a checkout/runtime", "900");
    assertTrue(run(ucc).out().startsWith("runtime|"));
  }

  @Test
  void aMissingMavenIsExplained() throws Exception {
    Path common = folder.resolve("a checkout/bin/common.sh");
    Files.writeString(common, Files.readString(common).replaceAll("(/|-P )mvn", "$1absent"));
    run(ucc).assertFailed(1, "found no Maven", "https://");
  }

  @Test
  void closedInputReadsAsEmpty() throws Exception {
    assertEquals("one", jar());
    Result result = run("sh", "-c", "exec \"$0\" <&-", ucc);
    assertEquals("jdk|one|dev.ucc.tools.UccCommand|", result.cleanOut());
  }

  @Test
  void jvmOptionsInTheEnvironmentAreKeptForTheRanks() throws Exception {
    environment.put("JAVA_TOOL_OPTIONS", "-Xmx9g -Da=b");
    assertEquals("jdk|one|dev.ucc.tools.UccCommand|-Xmx9g -Da=b", run(ucc).out());
  }

  @Test
  void verifyRunsMavenInTheCheckoutAndHasItsStatus() throws Exception {
    run("a checkout/bin/verify", "-X").cleanOut();
    String call = mavenCalls().getFirst();
    assertTrue(call.startsWith(folder.resolve("a checkout") + " " + folder.resolve("jdk")), call);
    assertTrue(call.endsWith("clean verify -X"), call);
    write(SOURCE, "broken");
    assertEquals(1, run("a checkout/bin/verify").status());
  }

  @Test
  void verifyChoosesTheTier() throws Exception {
    String verify = "a checkout/bin/verify";
    run(verify).cleanOut();
    assertTrue(
        mavenCalls()
            .getLast()
            .endsWith("-P-publish -DexcludedGroups=long --threads=2 clean verify"));
    run(verify, "-X", "--all").cleanOut();
    assertTrue(mavenCalls().getLast().endsWith("-P-publish clean verify -X"));
    run(verify, "--long").cleanOut();
    assertTrue(mavenCalls().getLast().endsWith("-P-publish -Dgroups=long clean verify"));
    run(verify, "--all", "--long").assertFailed(1, "not both");
  }

  @Test
  void verifyRunsANamedTestOfEitherTierAndFailsIfThereIsNone() throws Exception {
    String report = "ucc-tools/target/surefire-reports/TEST-A.xml";
    write("a checkout/" + report, "from an earlier run");
    run("a checkout/bin/verify", "-Dtest=B").assertFailed(1, "no test matches B");
    assertTrue(mavenCalls().getLast().matches(".*-P-publish -Dsurefire\\S+ clean verify -Dtest=B"));
    script("maven/bin/mvn", "sleep 0.05; touch " + report);
    run("a checkout/bin/verify", "-Dtest=A").cleanOut();
  }
}
