package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assumeDevices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Context;
import dev.ucc.PeerFailedException;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.cuda.Cuda;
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

  static final class Death {
    public static void main(String[] arguments) {
      Cuda.init();
      try (Context context = Ucc.init();
          Gpu gpu = Gpu.apart(context.localRank())) {
        Team team = context.world();
        Buffer buffer = gpu.of(1);
        team.allreduce(buffer, ReduceOp.SUM);
        team.barrier();
        if (team.rank() == 1) {
          team.receive(Buffer.of(new int[0]), 0, 0);
          Runtime.getRuntime().halt(0);
        }
        Request doomed = team.post(Collective.allreduce(buffer, ReduceOp.SUM));
        try {
          team.send(Buffer.of(new int[0]), 1, 0);
          doomed.await();
        } catch (PeerFailedException e) {
          System.out.println("rank " + e.failedRank());
        }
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
  void processThatDiesUnderACallIsNamed() throws Exception {
    Outcome outcome = run(uccrun(2, Death.class.getName()));
    assertEquals(List.of("rank 1"), outcome.out(), outcome.err());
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
