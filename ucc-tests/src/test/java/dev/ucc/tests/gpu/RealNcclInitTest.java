package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.tests.launch.Processes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The real NCCL cannot start on the driver's double, which makes a real failed init. */
@OnGpus
class RealNcclInitTest extends Processes {
  private static final String NCCL = System.getenv("TEST_NCCL_LIBRARY");

  @Override
  protected Map<String, String> environment() {
    return Map.of(
        "LD_LIBRARY_PATH",
        DoublesBuild.folder() + ":" + Path.of(NCCL).getParent(),
        "UCC_TL_NCCL_LIBRARY",
        NCCL,
        "NCCL_SOCKET_IFNAME",
        "lo");
  }

  @Test
  void allRanksFallBackWithOneWarningInNcclsWords() throws Exception {
    Doubles.assume();
    assumeTrue(NCCL != null, "TEST_NCCL_LIBRARY names no NCCL");
    String example = Path.of("../examples/GpuAllreduce.java").toAbsolutePath().toString();
    Outcome outcome = run(uccrun(2, example));
    assertEquals(0, outcome.status(), outcome.err());
    assertEquals("the average of 1 to 2 is 1.5", outcome.out().getFirst());
    assertTrue(outcome.out().getLast().contains("allreduce/staged-shm/"), outcome.toString());
    List<String> warnings = outcome.err().lines().filter(line -> line.contains("WARNING")).toList();
    assertEquals(1, warnings.size(), outcome.err());
    assertTrue(warnings.getFirst().contains("failed: unhandled cuda error"), outcome.err());
  }
}
