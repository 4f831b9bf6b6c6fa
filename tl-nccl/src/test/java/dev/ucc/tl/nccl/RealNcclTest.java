package dev.ucc.tl.nccl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.tl.nccl.Nccl.Function;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Holds the binding to the real library and its header, as far as they go without a GPU. {@code
 * TEST_NCCL_LIBRARY} names the library, and the pom hides all devices and keeps NCCL on loopback.
 */
@Tag("long")
final class RealNcclTest {
  private static final String LIBRARY = System.getenv("TEST_NCCL_LIBRARY");

  @BeforeAll
  static void needTheLibrary() {
    if (LIBRARY == null) {
      assertNull(System.getenv("TEST_REQUIRE_TOOLS"), "TEST_NCCL_LIBRARY is not set");
    }
    assumeTrue(LIBRARY != null, "TEST_NCCL_LIBRARY names no NCCL");
  }

  @Test
  void allSymbolsBindAndTheVersionIsTheHeaders() throws IOException {
    String version =
        constant("NCCL_MAJOR") + "." + constant("NCCL_MINOR") + "." + constant("NCCL_PATCH");
    assertEquals(version, new Nccl(LIBRARY).version());
    assertEquals("NCCL: " + version + ", from " + LIBRARY, GpuReport.describe(LIBRARY).getLast());
  }

  @Test
  void theNumbersAreTheHeaders() throws Exception {
    assertEquals(constant("ncclInProgress"), Nccl.IN_PROGRESS);
    assertEquals(constant("ncclSystemError"), Nccl.SYSTEM_ERROR);
    assertEquals(constant("ncclRemoteError"), Nccl.REMOTE_ERROR);
    assertEquals(constant("ncclUint8"), Nccl.UINT8);
    for (String name :
        "Int8 Uint8 Int32 Uint32 Int64 Uint64 Float16 Float32 Float64 Bfloat16".split(" ", -1)) {
      DataType type = (DataType) DataType.class.getField(name.toUpperCase(Locale.ROOT)).get(null);
      assertEquals(constant("nccl" + name), Reduction.of(type, ReduceOp.SUM).type(), name);
    }
    Map<String, ReduceOp> ops =
        Map.of(
            "ncclSum", ReduceOp.SUM,
            "ncclProd", ReduceOp.PROD,
            "ncclMax", ReduceOp.MAX,
            "ncclMin", ReduceOp.MIN,
            "ncclAvg", ReduceOp.AVG);
    for (var op : ops.entrySet()) {
      assertEquals(constant(op.getKey()), Reduction.of(DataType.FLOAT32, op.getValue()).op());
    }
  }

  @Test
  void theConfigStartsWithTheFieldsThatAreSent() throws IOException {
    Matcher struct = Pattern.compile("struct ncclConfig_v\\d+ \\{([^}]*)}").matcher(header());
    assertTrue(struct.find());
    List<String> fields = new ArrayList<>();
    for (String field : struct.group(1).split(";", -1)) {
      fields.add(field.strip().replace("* ", " *"));
    }
    assertEquals(
        List.of(
            "size_t size",
            "unsigned int magic",
            "unsigned int version",
            "int blocking",
            "int cgaClusterSize",
            "int minCTAs",
            "int maxCTAs",
            "const char *netName",
            "int splitShare"),
        fields.subList(0, 9));
  }

  @Test
  void uniqueIdsDiffer() throws IOException {
    Nccl nccl = new Nccl(LIBRARY);
    byte[] first = nccl.uniqueId();
    assertEquals(constant("NCCL_UNIQUE_ID_BYTES"), first.length);
    assertFalse(Arrays.equals(first, nccl.uniqueId()));
  }

  @Test
  void initWithoutAGpuFailsInNcclsOwnWords() throws Exception {
    String message =
        onItsOwnThread(
            () -> {
              Nccl nccl = new Nccl(LIBRARY);
              int result = nccl.init(nccl.uniqueId(), 0, 1);
              assertEquals(constant("ncclUnhandledCudaError"), result);
              assertEquals(0, nccl.created());
              return nccl.failure("init", result, 0).getMessage();
            });
    assertTrue(message.startsWith("init failed: unhandled cuda error"), message);
    assertTrue(message.contains("NCCL's last error: Cuda failure"), message);
  }

  @Test
  void everyCallRefusesAMissingCommunicator() throws Exception {
    int invalid = constant("ncclInvalidArgument");
    onItsOwnThread(
        () -> {
          Nccl nccl = new Nccl(LIBRARY);
          assertEquals(invalid, nccl.state(0));
          for (Function function :
              List.of(Function.ALLREDUCE, Function.REDUCE_SCATTER, Function.BROADCAST)) {
            assertEquals(invalid, nccl.collective(function, 0, 0, 1, 0, 0, 0, 0));
          }
          assertEquals(invalid, nccl.reduce(0, 0, 1, 0, 0, 0, 0, 0));
          assertEquals(invalid, nccl.allgather(0, 0, 1, 0, 0));
          assertEquals(invalid, nccl.transfer(Function.SEND, 0, 1, 0, 0, 0));
          assertEquals(invalid, nccl.transfer(Function.RECV, 0, 1, 0, 0, 0));
          return null;
        });
  }

  @Test
  void groupsMustBeBalanced() throws Exception {
    onItsOwnThread(
        () -> {
          Nccl nccl = new Nccl(LIBRARY);
          assertEquals(Nccl.SUCCESS, nccl.call(Function.GROUP_START));
          assertEquals(Nccl.SUCCESS, nccl.call(Function.GROUP_END));
          assertNotEquals(Nccl.SUCCESS, nccl.call(Function.GROUP_END));
          return null;
        });
  }

  /** A failed call may leave a group open on its thread. */
  private static <T> T onItsOwnThread(Callable<T> body) throws Exception {
    FutureTask<T> task = new FutureTask<>(body);
    Thread.ofPlatform().start(task);
    return task.get();
  }

  private static int constant(String name) throws IOException {
    Matcher found = Pattern.compile("\\b" + name + "[\\s=]+(\\d+)").matcher(header());
    assertTrue(found.find(), name);
    return Integer.parseInt(found.group(1));
  }

  private static String header() throws IOException {
    return Files.readString(Path.of(LIBRARY).getParent().resolveSibling("include/nccl.h"))
        .replaceAll("(?s)/\\*.*?\\*/", "");
  }
}
