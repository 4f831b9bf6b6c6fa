package dev.ucc.tl.nccl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs neither a device nor NCCL. */
final class NcclTransportTest {
  @Test
  void aLibraryThatCannotServeIsNamedWithTheReason(@TempDir Path folder) {
    for (String absent : List.of(folder + "/absent.so", "libnccl-absent.so")) {
      String line = refusal(absent);
      assertTrue(line.startsWith("cannot load " + absent + " ("), line);
      assertTrue(line.endsWith("); UCC_TL_NCCL_LIBRARY names the library to use"), line);
    }
    assertEquals("libc.so.6 is not NCCL: it lacks ncclGetVersion", refusal("libc.so.6"));
  }

  private static String refusal(String library) {
    return assertThrows(IOException.class, () -> new Nccl(library)).getMessage();
  }

  @Test
  void versionsReadInBothOfNcclsForms() {
    assertEquals("2.7.8", Nccl.versionText(2708));
    assertEquals("2.18.1", Nccl.versionText(21801));
  }

  @Test
  void theInitTimeoutNeedsAUnit() {
    assertEquals(Duration.ofMillis(300), NcclTransport.INIT_TIMEOUT.parse("300ms"));
    assertEquals(Duration.ofSeconds(30), NcclTransport.INIT_TIMEOUT.parse(" 30 S"));
    assertEquals(Duration.ofMinutes(2), NcclTransport.INIT_TIMEOUT.parse("2m"));
    for (String bad : List.of("30", "0s", "-1s", "s", "soon")) {
      assertThrows(IllegalArgumentException.class, () -> NcclTransport.INIT_TIMEOUT.parse(bad));
    }
  }

  @Test
  void complexSumsAreRealOnesOfTwiceTheCount() {
    Reduction sum = Reduction.of(DataType.FLOAT32_COMPLEX, ReduceOp.SUM);
    assertEquals(Reduction.of(DataType.FLOAT32, ReduceOp.SUM), sum);
    assertEquals(6, sum.count(3L * DataType.FLOAT32_COMPLEX.byteSize()));
    assertNull(Reduction.of(DataType.FLOAT32_COMPLEX, ReduceOp.PROD));
    assertNull(Reduction.of(DataType.INT16, ReduceOp.SUM));
    assertNull(Reduction.of(DataType.INT32, ReduceOp.BXOR));
  }
}
