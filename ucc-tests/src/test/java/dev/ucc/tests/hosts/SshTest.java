package dev.ucc.tests.hosts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.testing.Subprocess;
import dev.ucc.tools.UccrunCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs uccrun with its usual ssh command, on a {@link SshHosts}. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // Pipes ignore interrupts.
@Tag("long")
class SshTest {
  private static final String PRODUCT =
      Stream.of(System.getProperty("java.class.path").split(":", -1))
          .filter(
              entry ->
                  entry.matches(
                      ".*/((ucc-(api|tools)|managed|tl-(shm|tcp))/target/[^/]+|picocli-[^/]+\\.jar)"))
          .collect(joining(":"));

  /** Leaves a file in shared memory and a child, and prints their names and the agent's. */
  private static final String IDLER =
      "f=$PWD/ucc-$UCCRUN_ID-$UCC_RANK; : > \"$f\"; sleep 600 & echo $$ $! $PPID $f; wait";

  @TempDir static Path folder;
  private static SshHosts cluster;

  private final Map<String, String> environment = new HashMap<>();
  private Process launcher;

  private record Outcome(int status, List<String> out, String err) {
    void assertIs(int expected, String... words) {
      assertEquals(expected, status, err);
      for (String word : words) {
        assertTrue(err.contains(word), "no '" + word + "' in: " + err);
      }
    }
  }

  @BeforeAll
  static void boot() throws Exception {
    SshHosts.assumePossible();
    cluster = new SshHosts(folder.toRealPath());
    cluster.boot();
    Files.createDirectory(cluster.work().resolve("sub"));
  }

  @AfterAll
  static void shutDown() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @AfterEach
  void endLauncher() {
    if (launcher != null) {
      launcher.destroyForcibly();
    }
  }

  @Test
  void aSourceThatOnlyTheHeadHasRunsThroughTheHierarchy() throws Exception {
    Path source =
        write(
            "Sum.java",
            """
            void main() {
              try (var context = dev.ucc.Ucc.init()) {
                long sum = context.world().allreduce(context.world().rank() + 1L, dev.ucc.ReduceOp.SUM);
                IO.println(sum + " " + context.localRank() + "/" + context.localSize() + " "
                    + System.getenv("UCC_RENDEZVOUS") + " " + System.getenv("UCC_LIGHTHOUSE") + " "
                    + Path.of("").toAbsolutePath().getFileName());
              }
            }
            """);
    cluster.run("a", "test ! -e '" + source + "'");
    write("hosts", "a slots=2\nb:2\n");
    environment.put("UCC_COLL_TRACE", "info");
    environment.put("UCC_HOST_ID", "the head's own");
    environment.put("UCC_TL_TCP_PORT_RANGE", "5000-5009");

    Outcome outcome = run("--hostfile", "../hosts", "--tag-output", "../Sum.java");
    outcome.assertIs(0, "hier", "sub is missing on a, b; ranks there start in the home folder");
    String servers = " 10.9.0.1:5000 10.9.0.1:5001 ";
    assertEquals(
        List.of(
            "[0] 10 0/2" + servers + "a",
            "[1] 10 1/2" + servers + "a",
            "[2] 10 0/2" + servers + "b",
            "[3] 10 1/2" + servers + "b"),
        outcome.out());
  }

  @Test
  void aJarTravelsWithItsClassPathAndTheSettings() throws Exception {
    Path work = cluster.work();
    String main =
        """
        void main() throws Exception {
          IO.println(Word.get() + " " + Files.readString(Path.of(System.getenv("UCC_CONFIG_FILE")))
              + " " + new String(getClass().getResourceAsStream("/data/x.txt").readAllBytes()));
        }
        """;
    tool(
        "javac",
        "-d",
        work.resolve("built"),
        write("App.java", main),
        write("Word.java", "class Word { static String get() { return \"linked\"; } }"));
    tool("jar", "cf", work.resolve("lib.jar"), "-C", work.resolve("built"), "Word.class");
    Path manifest = write("manifest", "Main-Class: App\nClass-Path: lib.jar\n");
    tool(
        "jar",
        "cfm",
        work.resolve("my app.jar"),
        manifest,
        "-C",
        work.resolve("built"),
        "App.class");
    environment.put("UCC_CONFIG_FILE", write("job.conf", "UCC_TIMEOUT=9m").toString());

    for (String resource : List.of("first", "again")) {
      write("resources/data/x.txt", resource);
      Outcome outcome = run("-H", "a", "-cp", "../resources", "../my app.jar");
      outcome.assertIs(0);
      assertEquals(List.of("linked UCC_TIMEOUT=9m " + resource), outcome.out());
    }
  }

  @Test
  void wordsAndInputArriveExactlyAndNoCommandLineHoldsASecret() throws Exception {
    String awkward = " a  'b' \"c\" $HOME `id` \\ ; * é ";
    environment.put("PASSED", awkward);
    environment.put("KEPT_HERE", "yes");
    String script =
        """
        printf '<%s>' "$(hostname)" "$SET" "$PASSED" "${KEPT_HERE-}" "$@" "$(cat)"; echo
        env | sed -n 's/^UCC_SECRET=//p; s/^TOKEN=//p' > "$HOME/secrets$UCC_RANK"
        ! grep -qsFf "$HOME/secrets$UCC_RANK" /proc/[0-9]*/cmdline
        """;
    environment.put("TOKEN", "token-" + System.nanoTime());
    start(
        "-H",
        "b,head",
        "-x",
        "SET=" + awkward,
        "-x",
        "PASSED",
        "-x",
        "TOKEN",
        "sh",
        "-c",
        script,
        "sh",
        awkward,
        "",
        "-n");
    launcher.getOutputStream().write("typed".getBytes(UTF_8));
    Outcome outcome = finish();
    outcome.assertIs(0);
    String words = "<%2$s><%1$s><%1$s><%3$s><%1$s><><-n><%4$s>";
    assertEquals(
        List.of(
            words.formatted(awkward, "b", "", "typed"),
            words.formatted(awkward, "head", "yes", "")),
        outcome.out());
    assertEquals(2, Files.readAllLines(cluster.home("b").resolve("secrets0")).size());
  }

  @Test
  void aRankOnAnotherHostIsRestartedAndRejoins() throws Exception {
    String example = Path.of("../examples/ResilientTraining.java").toRealPath().toString();
    Outcome outcome =
        run(
            "-H",
            "head,b",
            "--max-restarts",
            "1",
            example,
            "--steps",
            "20",
            "--crash-rank",
            "1",
            "--crash-step",
            "5");
    outcome.assertIs(0, "rank 1 (b, pid ", "restarting it (1 of 1)");
    List<String> ends = outcome.out().stream().filter(line -> line.contains("digest")).toList();
    assertEquals(List.of(ends.getFirst(), ends.getFirst().replace("rank 0", "rank 1")), ends);
  }

  @Test
  void anUnreachableHostIsNamedAndNoRankStarts() throws Exception {
    Outcome outcome = run("-H", "head,a,down", "echo", "started");
    outcome.assertIs(1, "cannot start on host down", "port 23: Connection refused");
    assertEquals(List.of(), outcome.out());
  }

  @Test
  void aMissingJdkIsNamed() throws Exception {
    run("-H", "bare", "true").assertIs(1, "host bare: found no JDK 25", "/usr/lib/jvm");
  }

  @Test
  void aCutLinkEndsThatHostsRanksAndIsNamed() throws Exception {
    List<String[]> ranks = startIdlers("--host-timeout", "5s");
    cluster.setCut("b", true);
    try {
      finish().assertIs(1, "lost host b: it was silent for 5 s");
      awaitNothingLeft(ranks);
    } finally {
      cluster.setCut("b", false);
    }
  }

  @Test
  void aKilledLauncherLeavesNothingAnywhere() throws Exception {
    List<String[]> ranks = startIdlers();
    List<ProcessHandle> helpers = launcher.descendants().toList();
    launcher.destroyForcibly();
    awaitNothingLeft(ranks);
    await(() -> helpers.stream().noneMatch(each -> isRunning("" + each.pid())));
  }

  /** Starts a rank on a and on b, each with a folder for shared memory that is its alone. */
  private List<String[]> startIdlers(String... options) throws Exception {
    environment.put("UCC_TL_SHM_DIR", ".");
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-H", "a,b", "sh", "-c", IDLER));
    start(arguments.toArray(String[]::new));
    List<String[]> ranks = new ArrayList<>();
    while (ranks.size() < 2) {
      String line = launcher.inputReader(UTF_8).readLine();
      assertFalse(line == null, Files.readString(folder.resolve("stderr")));
      ranks.add(line.split(" ", 4));
      assertTrue(Files.exists(Path.of(ranks.getLast()[3])), line);
    }
    return ranks;
  }

  private static void awaitNothingLeft(List<String[]> ranks) throws Exception {
    for (String[] rank : ranks) {
      await(() -> Stream.of(rank).limit(3).noneMatch(SshTest::isRunning));
      await(() -> !Files.exists(Path.of(rank[3])));
    }
  }

  private static boolean isRunning(String pid) {
    try {
      return !Files.readString(Path.of("/proc", pid, "stat"), ISO_8859_1).contains(") Z ");
    } catch (IOException _) {
      return false;
    }
  }

  /** The test's own timeout bounds this. */
  private static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(10);
    }
  }

  private static Path write(String name, String text) throws IOException {
    Path file = cluster.work().resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private static void tool(String name, Object... arguments) {
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    assertEquals(0, ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words));
  }

  /** Starts uccrun in a folder that the other hosts lack. A script carries its words as UTF-8. */
  private void start(String... arguments) throws IOException {
    List<String> words = new ArrayList<>(List.of("env", "LC_ALL=C.UTF-8"));
    words.add(Subprocess.JAVA);
    words.addAll(Subprocess.QUICK_START);
    words.addAll(List.of("-cp", PRODUCT, UccrunCommand.class.getName()));
    words.addAll(List.of(arguments));
    environment.put("HOME", cluster.home("head").toString());
    StringBuilder script = new StringBuilder("cd \"${0%/*}/sub\"\n");
    environment.forEach(
        (name, value) -> script.append("export " + name + "=" + quote(value) + "\n"));
    script.append(words.stream().map(SshTest::quote).collect(joining(" ", "exec ", "\n")));

    List<String> command = new ArrayList<>(cluster.enter("head"));
    command.addAll(List.of("sh", write("launch.sh", script.toString()).toString()));
    ProcessBuilder builder =
        Subprocess.builder(command).redirectError(folder.resolve("stderr").toFile());
    builder.environment().keySet().retainAll(List.of("PATH"));
    launcher = builder.start();
  }

  private static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  private Outcome finish() throws Exception {
    launcher.getOutputStream().close();
    List<String> out = launcher.inputReader(UTF_8).lines().sorted().toList();
    return new Outcome(launcher.waitFor(), out, Files.readString(folder.resolve("stderr")));
  }

  private Outcome run(String... arguments) throws Exception {
    start(arguments);
    return finish();
  }
}
