package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assumeDevices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.tests.launch.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Ranks as processes, which the NCCL double joins through shared memory. */
@OnGpus
class GpuProcessesTest extends Processes {
  static final class HostOnly {
    public static void main(String[] arguments) throws IOException {
      try (Context context = Ucc.init()) {
        Team team = context.world().duplicate();
        System.out.println(team.allreduce(1L, ReduceOp.SUM));
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
            .filter(line -> line.matches(".*/lib(cuda|nccl|JCuda)[^/]*"))
            .forEach(System.out::println);
      }
    }
  }

  @BeforeEach
  void assumeACheckout() {
    assumeTrue(Files.isDirectory(Path.of("src/test/c")), "it launches from a checkout's classes");
  }

  @Override
  protected Map<String, String> environment() {
    return Gpus.environment();
  }

  @Test
  void jobOnHostMemoryLoadsNoGpuLibrary() throws Exception {
    assertEquals(List.of("2", "2"), run(uccrun(2, HostOnly.class.getName())).cleanOut());
  }

  @Test
  void failuresUnderACallAreNamed() throws Exception {
    List<String> command = uccrun(2, GpuCheck.class.getName(), "failures", "1");
    // Its ranks use JUnit's assertions.
    command.set(command.lastIndexOf("-cp") + 1, System.getProperty("java.class.path"));
    Outcome outcome = run(command);
    assertEquals(
        List.of("mismatch", "timeout", "abort", "death"),
        outcome.out().stream()
            .map(line -> line.split(" ", -1)[0])
            .filter(word -> !word.equals("The"))
            .toList(),
        outcome.err());
    assertFalse(outcome.err().contains("misuse"), outcome.err());
  }

  @Test
  void exampleRunsOnNccl() throws Exception {
    assumeDevices(2);
    String example = Path.of("../examples/GpuAllreduce.java").toAbsolutePath().toString();
    assertEquals(
        List.of("the average of 1 to 2 is 1.5", "served by [allreduce/nccl/native]"),
        run(uccrun(2, example)).cleanOut());
  }
}
