package dev.ucc.tests.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tests.soak.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The manual's programs compile, the guide's print what it says, and every link leads somewhere.
 */
class ManualTest extends Processes {
  private static final Path ROOT = Path.of("..");
  private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\n(.*?)```");
  private static final Pattern TEXT_BLOCK = Pattern.compile("(?s)```text\n(.*?)\n```");
  private static final Pattern COMMAND = Pattern.compile("`bin/uccrun -n (\\d+) (.*?\\.java)`");
  private static final Pattern LINK = Pattern.compile("]\\(([^)#: ]*)#?([^): ]*)\\)");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md", "bench/README.md")
                  .map(ROOT::resolve),
              docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  static List<Path> guide() throws IOException {
    return pages().stream().filter(page -> page.getParent().endsWith("guide")).toList();
  }

  private static List<MatchResult> find(Pattern pattern, Path page) throws IOException {
    return pattern.matcher(Files.readString(page)).results().toList();
  }

  @Test
  void everyCompleteProgramCompiles() throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", LIBRARY, "-d", folder.toString()));
    int programs = 0;
    for (Path page : pages()) {
      for (MatchResult block : find(JAVA_BLOCK, page)) {
        // The other package mpi cannot share this class path. The next test runs that program.
        if (block.group(1).contains("void main(") && !page.endsWith("from-mpi.md")) {
          String name = page.getFileName().toString().replaceAll("\\W", "_") + programs++;
          arguments.add(
              Files.writeString(folder.resolve(name + ".java"), block.group(1)).toString());
        }
      }
    }
    var errors = new ByteArrayOutputStream();

    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));

    assertEquals(0, status, errors.toString(UTF_8));
    assertTrue(programs > guide().size(), "the README and each page of the guide have one");
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("guide")
  void aGuidesProgramPrintsWhatThePageSays(Path page) throws Exception {
    MatchResult command = find(COMMAND, page).getFirst();
    String[] words = command.group(2).split(" ", -1);
    Files.writeString(
        folder.resolve(words[words.length - 1]), find(JAVA_BLOCK, page).getFirst().group(1));
    String promised = find(TEXT_BLOCK, page).getFirst().group(1);

    Outcome job = run(uccrun(Integer.parseInt(command.group(1)), words));

    if (page.endsWith("finding-a-fault.md")) {
      job.assertFailed(promised);
    } else {
      assertEquals(Set.of(promised), Set.copyOf(job.cleanOut()));
    }
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : pages()) {
      for (MatchResult link : find(LINK, page)) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || !(link.group(2).isEmpty() || anchors(target).contains(link.group(2)))) {
          broken.add(page + ": " + link.group());
        }
      }
    }
    assertEquals(List.of(), broken);
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line -> line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
        .toList();
  }
}
