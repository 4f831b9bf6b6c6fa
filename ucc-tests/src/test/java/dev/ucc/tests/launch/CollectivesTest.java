package dev.ucc.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.CollectiveKind;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
class CollectivesTest extends Processes {
  @ParameterizedTest
  @CsvSource({"^tcp, shm", "tcp, tcp"})
  void everyCollectiveMatchesTheReferenceOnOneToEightProcesses(String allowed, String transport)
      throws Exception {
    // Eight optimising compilers would take most of the time, and other tests run with one.
    Outcome job =
        run(
            uccrun(
                8,
                "-x",
                "UCC_TLS=" + allowed,
                "-J-XX:TieredStopAtLevel=1",
                EveryCollective.class.getName()));
    int callsPerTeam = EveryCollective.COUNTS.size() * CollectiveKind.all().size();
    assertEquals(
        IntStream.rangeClosed(1, 8)
            .mapToObj(teams -> teams * callsPerTeam + " [" + transport + "]")
            .collect(Collectors.toSet()),
        Set.copyOf(job.cleanOut()));
  }
}
