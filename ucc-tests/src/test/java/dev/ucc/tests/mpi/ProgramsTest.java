package dev.ucc.tests.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.tests.launch.Processes;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs that are written for mpi.*, as real processes under uccrun. */
class ProgramsTest extends Processes {
  private static final String QUICK = "-J-XX:TieredStopAtLevel=1";

  @ParameterizedTest
  @CsvSource({"1, ^tcp", "2, ^tcp", "5, ^tcp", "8, ^tcp", "1, tcp", "2, tcp", "5, tcp", "8, tcp"})
  @Tag("long")
  void everyMethodInEveryForm(int ranks, String transports) throws Exception {
    Outcome job =
        run(uccrun(ranks, "-x", "UCC_TLS=" + transports, QUICK, EveryMethod.class.getName()));
    assertEquals(
        IntStream.range(0, ranks).mapToObj(rank -> "rank " + rank + " of " + ranks).toList(),
        job.cleanOut().stream().sorted().toList());
  }

  @Test
  void everyMethodOnThreeRanks() throws Exception {
    everyMethodInEveryForm(3, "^tcp");
  }

  @Test
  @Tag("long")
  void jacobisResultDoesNotDependOnTheRanks() throws Exception {
    String source = Path.of("../examples/mpi/Jacobi.java").toAbsolutePath().toString();
    List<String> alone = run(uccrun(1, QUICK, source, "13")).cleanOut();
    // The plate's four turns add up to one that is 100 all over, so its centre tends to 25.
    assertTrue(alone.toString().matches(".* centre (24\\.99|25\\.00).*"), alone::toString);
    for (int ranks : List.of(2, 5, 8)) {
      assertEquals(alone, run(uccrun(ranks, QUICK, source, "13")).cleanOut());
    }
  }

  private Outcome mishap(String... arguments) throws Exception {
    List<String> command = uccrun(2, QUICK, Mishap.class.getName());
    command.addAll(List.of(arguments));
    return run(command);
  }

  @ParameterizedTest
  @CsvSource({
    "bad-rank, destination 99 is outside",
    "throw, the program's own fault",
    "mismatch, the ranks made different calls",
    "die, rank 1"
  })
  @Tag("long")
  void aFaultEndsTheJob(String how, String words) throws Exception {
    Outcome job = mishap(how);
    job.assertFailed(words);
    assertEquals(List.of(), job.out());
  }

  @Test
  void abortsCodeIsTheJobsStatus() throws Exception {
    Outcome job = mishap("abort");
    assertEquals(42, job.status(), job::toString);
    assertEquals(List.of(), job.out());
  }

  @ParameterizedTest
  @CsvSource({
    "mismatch, 2, the ranks made different calls",
    "die, 1, 'rank 1 .*(died|was killed)'"
  })
  @Tag("long")
  void underErrorsReturnAPeersFaultIsThrown(String how, long ranks, String words) throws Exception {
    Outcome job = mishap(how, "return");
    assertEquals(
        ranks,
        job.out().stream().filter(line -> line.matches("caught .*" + words + ".*")).count(),
        job::toString);
  }

  @Test
  void anAbortWithCodeZeroEndsARankThatMakesNoCall() throws Exception {
    Outcome job = mishap("abort-well");

    assertEquals(0, job.status(), job::toString);
    assertEquals(List.of(), job.out());
  }
}
