package dev.ucc.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How a JVM finds and chooses transports. No JVM that is started by hand here has any flag. */
@Tag("long")
class DiscoveryTest extends Processes {
  /** For each value of {@code UCC_TLS}, prints the sum that two ranks get and who served it. */
  public static final class Chooser {
    public static void main(String[] args) {
      System.out.println("module " + Ucc.class.getModule().getName());
      for (String allowed : args) {
        System.out.println(
            Ucc.builder().set("UCC_TLS", allowed).callLocal(2, Chooser::sum).getFirst());
      }
    }

    private static String sum(Team team) {
      float[] values = new float[1 << 20];
      Arrays.fill(values, team.rank() + 1.5f);
      team.allreduce(Buffer.of(values), ReduceOp.SUM);
      String served = team.context().statistics().callsByAlgorithm().keySet().iterator().next();
      return values[values.length - 1] + " " + served.split("/", -1)[1];
    }
  }

  /** Runs a barrier in the launcher's job. */
  public static final class Barrier {
    public static void main(String[] args) {
      try (var context = Ucc.init()) {
        context.world().barrier();
      }
    }
  }

  private void assertChoices(String module, String... paths) throws Exception {
    List<String> command = new ArrayList<>(List.of(JAVA));
    command.addAll(List.of(paths));
    command.addAll(List.of(Chooser.class.getName(), "all", "tcp", "shm,tcp", "tcp,shm", "^shm"));
    assertEquals(
        List.of("module " + module, "4.0 shm", "4.0 tcp", "4.0 shm", "4.0 shm", "4.0 tcp"),
        run(command).cleanOut());
  }

  @Test
  void bothTransportsWorkOnTheClassPathWithoutAWarning() throws Exception {
    assertChoices("null", "-cp", LIBRARY + ":" + PROGRAMS);
  }

  @Test
  void bothTransportsWorkOnTheModulePathWithoutAWarning() throws Exception {
    assertChoices("dev.ucc", "-p", LIBRARY, "--add-modules=dev.ucc", "-cp", PROGRAMS);
  }

  @Test
  void anUnknownTransportListsTheKnownOnes() throws Exception {
    Outcome job = run(uccrun(1, "-x", "UCC_TLS=shm,udp", Barrier.class.getName()));
    job.assertFailed("ConfigException");
    String message = job.err().lines().findFirst().orElseThrow();
    assertTrue(message.matches(".*udp.*shm, ucx, tcp.*"), message);
  }

  @Test
  void eachLogRecordOfARankIsOneLine() throws Exception {
    Outcome job = run(uccrun(2, "-x", "UCC_COLL_TRACE=info", Barrier.class.getName()));
    List<String> lines = job.err().lines().toList();
    assertEquals(2, lines.size(), job.err());
    for (String line : lines) {
      assertTrue(line.matches("[0-9:.]{12} \\S+ dev\\.ucc: barrier.* by shm/\\S+"), line);
    }
  }

  @Test
  void theUsersOwnLoggingIsLeftAlone() throws Exception {
    Files.writeString(
        folder.resolve("log.properties"),
        """
        handlers=java.util.logging.ConsoleHandler
        java.util.logging.SimpleFormatter.format=mine: %5$s%n
        """);
    Outcome job =
        run(
            uccrun(
                1,
                "-x",
                "UCC_TLZ=tcp",
                "-J-Djava.util.logging.config.file=log.properties",
                Barrier.class.getName()));
    assertTrue(job.err().startsWith("mine: UCC_TLZ"), job.err());
  }
}
