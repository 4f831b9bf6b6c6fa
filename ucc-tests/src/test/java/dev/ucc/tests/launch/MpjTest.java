package dev.ucc.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.testing.Subprocess;
import java.io.IOException;
import java.lang.reflect.Member;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs for MPJ Express, as processes, and beside Debian's build of that library. */
class MpjTest extends Processes {
  private static final Path MODULE = Path.of("../extensions/mpj").toAbsolutePath().normalize();
  private static final Path TOUR = MODULE.resolve("src/test/java/programs/Tour.java");
  private static final Path REAL = Path.of("/usr/share/java/mpj.jar");
  private static final Path PROTTEST = Path.of("/usr/share/prottest/prottest.jar");
  private static final String QUICK = "-J-XX:TieredStopAtLevel=1";

  /** Keeps ProtTest's helper from starting an MPI job of its own. */
  @Override
  protected Map<String, String> environment() {
    return Map.of("PHYMLMPI", "no");
  }

  private static List<String> expectedTour() throws IOException {
    return Files.readAllLines(MODULE.resolve("src/test/resources/tour.txt"));
  }

  private Outcome launch(int ranks, String... arguments) throws Exception {
    return run(Subprocess.concat(uccrunCommand(ranks, QUICK), List.of(arguments)));
  }

  @Test
  void aSourceFileGivesWhatItGivesOnMpjExpress() throws Exception {
    assertEquals(expectedTour(), launch(4, TOUR.toString(), "x", "y").cleanOut());
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aClassGetsWhatTheStandardSays(String transport) throws Exception {
    String classes = MODULE.resolve("target/test-classes").toString();
    Outcome job = launch(3, "-x", "UCC_TLS=" + transport, "-cp", classes, "programs.Standard");
    assertEquals(3, job.cleanOut().stream().filter(line -> line.endsWith("has passed")).count());
  }

  @ParameterizedTest
  @CsvSource({
    "MPI.COMM_WORLD.Barrier(); MPI.COMM_WORLD.Barrier(); MPI.Wtimee(), Wtimee, Barrier",
    "MPI.COMM_WORLD.barrier(); MPI.wtimee(), wtimee, barrier"
  })
  void theErrorsAreThoseOfTheNearerApi(String calls, String wrong, String right) throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("Slip.java"),
            "import mpi.*; void main() throws Exception {\n" + calls.replace("; ", ";\n") + ";}");
    Outcome job = launch(1, source.toString());
    job.assertFailed(wrong);
    assertFalse(job.err().contains(right), job.err());
  }

  @Test
  void theArgumentsCanStartWithThoseOfMpjExpressLauncher() throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("Arguments.java"),
            "void main(String[] a) { IO.println(List.of(a) + \" \" + List.of(mpi.MPI.Init(a))); mpi.MPI.Finalize(); }");
    Outcome job =
        launch(2, "--mpi", "mpj", "-J-Duccrun.mpjArguments=true", source.toString(), "own");
    assertEquals(
        Set.of("[0, 2, smpdev, own] [own]", "[1, 2, smpdev, own] [own]"),
        Set.copyOf(job.cleanOut()));
  }

  private static void assumeInstalled(Path file) {
    assumeTrue(
        System.getenv("TEST_REQUIRE_TOOLS") != null || Files.exists(file), "this needs " + file);
  }

  /** Runs a class on MPJ Express's multicore device, and returns what it prints. */
  private List<String> onMpjExpress(int ranks, String... arguments) throws Exception {
    List<String> command =
        List.of(
            "timeout", // It ends the JVM that the starter starts, too.
            "100",
            "env",
            "MPJ_HOME=/usr/share/mpj",
            "PATH=" + Path.of(Subprocess.JAVA).getParent() + ":/usr/bin:/bin",
            "JAVA_TOOL_OPTIONS=-Xbootclasspath/a:/usr/share/java/log4j-1.2.jar",
            "java",
            "-jar",
            "/usr/share/mpj/lib/starter.jar",
            "-np",
            "" + ranks,
            "-dev",
            "multicore");
    return run(Subprocess.concat(command, List.of(arguments))).out();
  }

  @Test
  @Tag("long")
  void classesBuiltAgainstMpjExpressGiveTheSameOnBoth() throws Exception {
    assumeInstalled(REAL);
    assertEquals(
        0,
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-cp", "" + REAL, "-d", "" + folder, "" + TOUR));

    assertEquals(
        expectedTour(),
        onMpjExpress(4, "programs.Tour", "x", "y").stream()
            .filter(line -> line.startsWith("rank "))
            .toList());
    assertEquals(expectedTour(), launch(4, "programs.Tour", "x", "y").cleanOut());
  }

  private static Set<String> members(String classPath) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : classPath.split(":", -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    Set<String> members = new TreeSet<>();
    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      for (String name :
          "MPI Comm Intracomm Cartcomm Graphcomm Datatype Group Op User_function Request Prequest Status MPIException CartParms GraphParms ShiftParms"
              .split(" ", -1)) {
        Class<?> type = Class.forName("mpi." + name, false, loader);
        Stream.<Member[]>of(type.getMethods(), type.getFields(), type.getConstructors())
            .flatMap(Stream::of)
            .filter(member -> member.getDeclaringClass().getName().matches("(mpi|mpjdev)[.].*"))
            .map(
                member ->
                    member
                        .toString()
                        .replace(member.getDeclaringClass().getName() + ".", name + "#"))
            .forEach(
                text ->
                    members.add(
                        text.replaceAll("public |final |abstract |synchronized | throws .*", "")));
      }
    }
    return members;
  }

  @Test
  @Tag("long")
  void everyPublicMemberOfMpjExpressIsHereButThoseThatTheManualNames() throws Exception {
    assumeInstalled(REAL);
    Set<String> absent = members(REAL + ":/usr/share/java/log4j-1.2.jar");
    assertTrue(absent.contains("int Status#source"), absent.toString());
    absent.removeAll(members(MODULE.resolve("target/classes") + ":" + LIBRARY));
    absent.removeIf(
        member ->
            member.matches(
                ".*(mpjdev|mpjbuf|Intercomm|#(DEBUG|isOldSelected|finalize|Attr_delete|group|code|EMPTY|srcID|countInBytes)\\b|mpi.Datatype\\(\\)).*"));
    assertEquals(Set.of(), absent);
  }

  /**
   * MPJ Express's multicore device garbles its objects, so its own sequential mode is the
   * reference.
   */
  @Test
  @Tag("long")
  void protTestRanksTheModelsAsItDoesAlone() throws Exception {
    assumeInstalled(PROTTEST);
    Path alignment = Path.of("/usr/share/prottest/examples/COX2_PF0016/alignment");
    assumeInstalled(alignment);
    List<String> words =
        List.of(
            "-jar",
            "" + PROTTEST,
            "-i",
            "" + Files.copy(alignment, folder.resolve("alignment")),
            "-JTT",
            "-WAG",
            "-LG",
            "-Dayhoff",
            "-AIC");
    List<String> theirs = ranking(run(Subprocess.concat(List.of(Subprocess.JAVA), words)).out());
    Outcome ours = launch(3, words.stream().skip(1).toArray(String[]::new));

    assertEquals(4, theirs.size(), theirs.toString());
    assertEquals(0, ours.status(), ours.err());
    assertEquals(theirs, ranking(ours.out()));
    assertTrue(
        ours.out().stream().anyMatch(line -> line.startsWith("Runtime processor 2")),
        "it ran on one rank");
  }

  /** Returns the rows of the table of models, with their likelihoods and weights. */
  private static List<String> ranking(List<String> output) {
    return output.stream().filter(line -> line.matches("\\w+( +\\d+[.]\\d+){4} *")).toList();
  }
}
