package dev.ucc.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.testing.Subprocess;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.output.OutputFilter;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javassist.CtClass;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the released commit, and has japicmp compare its public packages with this checkout's. */
@Tag("long")
class ReleasedApiTest {
  private static final String RELEASE = "df5866a";
  private static final List<String> PACKAGES =
      List.of(
          "dev.ucc",
          "dev.ucc.spi",
          "dev.ucc.cuda",
          "dev.ucc.managed",
          "dev.ucc.spark",
          "dev.ucc.kit",
          "mpi");
  private static final Pattern JAR =
      Pattern.compile(
          ".*/target/(ucc-(api|managed|mpi|spark|tests)|tl-nccl)-[0-9.]+(-SNAPSHOT)?\\.jar");
  private static final List<String> CLASS_PATH =
      List.of(System.getProperty("java.class.path").split(":", -1));

  @TempDir static Path released;

  @BeforeAll
  static void buildTheRelease() throws Exception {
    assumeTrue(
        Subprocess.succeeds("git cat-file -e " + RELEASE),
        "this needs the Git history, back to " + RELEASE);
    List<String> command =
        List.of(
            "sh",
            "-c",
            "git archive "
                + RELEASE
                + " | tar -x -C \"$1\" && cd \"$1\" && \"$2/bin/mvn\" -B -q -Dquick -Dmaven.test.skip -pl ucc-tests,ucc-spark -am package",
            "sh",
            released.toString(),
            System.getProperty("maven.home"));
    Subprocess.output(
        Subprocess.builder(command).directory(new File("../..")), Duration.ofMinutes(10));
  }

  private static List<JApiCmpArchive> archives(Stream<String> paths) {
    List<JApiCmpArchive> jars =
        paths
            .filter(JAR.asMatchPredicate())
            .map(path -> new JApiCmpArchive(new File(path), "n.a."))
            .toList();
    assertEquals(6, jars.size(), "the jars with public packages");
    return jars;
  }

  private static List<JApiCmpArchive> releasedJars() throws IOException {
    try (Stream<Path> files = Files.walk(released, 3)) {
      return archives(files.map(Path::toString));
    }
  }

  /** Returns what would break a program, in its source or as compiled, or an empty text. */
  private static String breaks(List<JApiCmpArchive> from, List<JApiCmpArchive> to) {
    Options options = Options.newDefault();
    options.setOutputOnlyModifications(true);
    options.addIncludeFromArgument(Optional.of(String.join(";", PACKAGES)), true);
    JarArchiveComparatorOptions settings = JarArchiveComparatorOptions.of(options);
    settings.getClassPathEntries().addAll(CLASS_PATH);
    List<JApiClass> broken = new ArrayList<>(new JarArchiveComparator(settings).compare(from, to));
    new OutputFilter(options).filter(broken); // Drops the members that no program sees.
    broken.removeIf(type -> type.isBinaryCompatible() && type.isSourceCompatible());
    broken.removeIf(ReleasedApiTest::hasOnlyLostAHiddenSuperclass);
    List<String> names = broken.stream().map(JApiClass::getFullyQualifiedName).toList();
    return broken.isEmpty()
        ? ""
        : names + "\n" + new StdoutOutputGenerator(options, broken).generate();
  }

  /** No program can name such a superclass. It only needs the methods that were inherited. */
  private static boolean hasOnlyLostAHiddenSuperclass(JApiClass type) {
    CtClass hidden = type.getSuperclass().getOldSuperclass().orElse(null);
    CtClass now = type.getNewClass().orElse(null);
    return hidden != null
        && now != null
        && !Modifier.isPublic(hidden.getModifiers())
        && type.getCompatibilityChanges().stream()
            .allMatch(change -> change.isBinaryCompatible() && change.isSourceCompatible())
        && Stream.<List<? extends JApiCompatibility>>of(
                type.getMethods(), type.getFields(), type.getConstructors(), type.getInterfaces())
            .flatMap(List::stream)
            .allMatch(member -> member.isBinaryCompatible() && member.isSourceCompatible())
        && publicMethods(now).containsAll(publicMethods(hidden));
  }

  private static List<String> publicMethods(CtClass type) {
    return Stream.of(type.getMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .map(method -> method.getName() + method.getSignature())
        .toList();
  }

  @Test
  void nothingReleasedIsBroken() throws IOException {
    assertEquals("", breaks(releasedJars(), archives(CLASS_PATH.stream())));
  }

  @Test
  void goingBackToTheReleaseWouldBreakWhatIsNew() throws IOException {
    String report = breaks(archives(CLASS_PATH.stream()), releasedJars());
    assertTrue(report.contains("shrink()") && report.contains("sumToOne("), report);
  }
}
