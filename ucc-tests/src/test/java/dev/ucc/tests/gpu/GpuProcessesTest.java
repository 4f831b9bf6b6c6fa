package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assumeDevices;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.cuda.Cuda;
import dev.ucc.tests.launch.Processes;
import dev.ucc.tests.soak.Outcome;
import dev.ucc.tl.nccl.driver.Libraries;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  /** Prints what NCCL has been told, after a call. */
  static final class Variables {
    public static void main(String[] names) throws Throwable {
      Cuda.init();
      MethodHandle getenv = Libraries.function("getenv", FunctionDescriptor.of(ADDRESS, ADDRESS));
      try (Gpu gpu = Gpu.apart(0);
          Context context = Ucc.init()) {
        context.world().allreduce(gpu.of(1), ReduceOp.SUM);
        for (String name : names) {
          System.out.println(
              Libraries.text((MemorySegment) getenv.invoke(Arena.global().allocateFrom(name))));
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
  void failuresUnderACallAreNamed() throws Exception {
    assertPartPrints("failures", "mismatch", "timeout", "abort", "death");
  }

  @Test
  void theChecksOfSeveralRanksPass() throws Exception {
    assertPartPrints("teams", "order", "signals", "average", "closing");
  }

  @Test
  void theCostOfALaunchIsMeasuredInThreeWays() throws Exception {
    assertPartPrints("launch", "blocking", "non-blocking", "UCC");
  }

  @ParameterizedTest
  @CsvSource({
    "UCC_TL_TCP_IFACE=127.0.0.0/8, '', =lo",
    "UCC_TL_TCP_IFACE=auto, '', ''",
    "UCC_TL_TCP_IFACE=lo, NCCL_SOCKET_IFNAME=lo, lo",
    "UCC_TL_TCP_IFACE=lo, NCCL_CONF_FILE=own.conf, ''"
  })
  void ourInterfacesReachNcclUnlessTheUserHasSetItsOwn(
      String ours, String users, String told, @TempDir Path files) throws Exception {
    Doubles.assume();
    Path file = Files.writeString(files.resolve("own.conf"), "NCCL_SOCKET_IFNAME=lo\n");
    String variable = users.isEmpty() ? "NCCL_DEBUG=" : users.replace("own.conf", file.toString());
    assertEquals(
        List.of(told, "0"),
        run(uccrun(
                1,
                "-x",
                ours,
                "-x",
                variable,
                Variables.class.getName(),
                "NCCL_SOCKET_IFNAME",
                "NCCL_RUNTIME_CONNECT"))
            .cleanOut());
  }

  private void assertPartPrints(String part, String... firstWords) throws Exception {
    List<String> command = uccrun(2, GpuCheck.class.getName(), part, "1");
    // Its ranks use JUnit's assertions.
    command.set(command.lastIndexOf("-cp") + 1, System.getProperty("java.class.path"));
    Outcome outcome = run(command);
    assertEquals(
        List.of(firstWords),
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
