package dev.ucc.tests.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tests.soak.Outcome;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KMeansTest extends Processes {
  private static final String PROGRAM =
      Path.of("../examples/KMeans.java").toAbsolutePath().toString();
  private static final List<String> TWO_CENTRES = List.of("centre [-10, 21]", "centre [1.25, 3]");

  private static List<String> centres(Outcome job) {
    return job.cleanOut().stream().filter(line -> line.startsWith("centre ")).toList();
  }

  private Outcome cluster(int ranks, String csv, Charset charset, String clusters)
      throws Exception {
    Files.writeString(folder.resolve("points.csv"), csv, charset);
    return run(uccrun(ranks, PROGRAM, "points.csv", clusters));
  }

  @Test
  void theSeededCloudsAreFoundAlikeByOneThreeAndFourRanks() throws Exception {
    List<String> centres = centres(run(uccrun(1, PROGRAM)));
    assertEquals(
        List.of("-5 -5", "-5 5", "5 -5", "5 5"),
        centres.stream()
            .map(line -> line.split("[\\[,\\]]", -1))
            .map(
                parts ->
                    Math.round(Double.parseDouble(parts[1]))
                        + " "
                        + Math.round(Double.parseDouble(parts[2])))
            .sorted()
            .toList());
    assertEquals(centres, centres(run(uccrun(3, PROGRAM))));
    assertEquals(centres, centres(run(uccrun(4, PROGRAM))));
  }

  @Test
  @Tag("long")
  void aFileIsReadAsPeopleSaveIt() throws Exception {
    String excel =
        "\uFEFFSurvey\r\n\"x\",\"name, in full\",y\r\n\r\n\"1\",\"a, \"\"b\"\"\",2\r\n-9,c, 20 \r\n,,\r\n1.5,d,4e0,\r\n-11,,22";
    assertEquals(TWO_CENTRES, centres(cluster(3, excel, UTF_8, "2")));
    assertEquals(TWO_CENTRES, centres(cluster(1, "\uFEFF1;2\n-9;20\n1,5;4\n-11;22\n", UTF_8, "2")));
    assertEquals(TWO_CENTRES, centres(cluster(1, "1\t2\r-9\t20\r1.5\t4\r-11\t22\r", UTF_8, "2")));
    assertEquals(
        TWO_CENTRES,
        centres(cluster(1, "# café\nx,Höhe\n1,2\n-9,20\n1.5,4\n-11,22", ISO_8859_1, "2")));
  }

  @Test
  void anotherEncodingIsToldHowToSaveIt() throws Exception {
    for (Charset charset : List.of(UTF_16, ISO_8859_1)) {
      Outcome outcome = cluster(1, "1,2\n1\u00a0200,4\n", charset, "1");
      assertNotEquals(0, outcome.status());
      assertTrue(outcome.err().contains("as UTF-8"), outcome.err());
    }
  }

  @Test
  @Tag("long")
  void thereMayBeFewerPointsThanRanksOrClusters() throws Exception {
    Outcome job = cluster(4, "7,8\n1,2\n7,8\n", UTF_8, "5");
    assertEquals(List.of("centre [1, 2]", "centre [7, 8]"), centres(job));
    assertTrue(job.out().get(1).startsWith("only 2 of the points are distinct"), job.toString());
  }

  @Test
  @Tag("long")
  void badInputIsReportedOnceWithItsLine() throws Exception {
    Outcome job = cluster(2, "x,y\n1,2\n\n3,NaN\n", UTF_8, "2");
    job.assertFailed("KMeans: points.csv, line 4, column 2: \"NaN\" is not a number");
    assertEquals(2, job.err().lines().count(), "that line and the launcher's: " + job.err());
    cluster(1, "1,2\n3\n", UTF_8, "2").assertFailed("line 2, column 2");
    cluster(1, "1,n/a\n3,4\n", UTF_8, "2").assertFailed("line 1, column 2");
    cluster(1, "# a note\n1,2\n#N/A,4\n", UTF_8, "2").assertFailed("line 3, column 1");
    cluster(1, "x,y\n", UTF_8, "2").assertFailed("no row of numbers");
  }

  @Test
  @Tag("long")
  void aPointThatMayGroupThousandsIsNotGuessed() throws Exception {
    cluster(1, "x;y\n0,1;1.208\n", UTF_8, "1")
        .assertFailed("line 2, column 2: \"1.208\" is ambiguous");
    cluster(1, "7;950\n8;1.208\n", UTF_8, "1").assertFailed("line 2, column 2");
    Outcome job = cluster(1, "x;y\n\n0.5;1.208\n", UTF_8, "1");
    assertEquals(List.of("centre [0.5, 1.208]"), centres(job));
    assertTrue(job.out().getFirst().contains("the first point is line 3"), job.toString());
  }
}
