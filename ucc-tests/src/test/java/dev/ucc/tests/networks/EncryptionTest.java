package dev.ucc.tests.networks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.ConfigException;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The setting {@code UCC_ENCRYPT}, and what jobs on one host are spared. */
class EncryptionTest {
  /** Sums 8 MiB both ways with each of the given values of the setting, in turn. */
  static void main(String[] values) {
    for (String value : values) {
      Ucc.builder()
          .set("UCC_TLS", "^shm")
          .set("UCC_ENCRYPT", value)
          .runLocal(
              2,
              team -> {
                int[] numbers = IntStream.range(0, 2 << 20).toArray();
                team.allreduce(Buffer.of(numbers), ReduceOp.SUM);
                team.broadcast(Buffer.of(numbers), 1);
                if (!Arrays.equals(
                    numbers, IntStream.range(0, 2 << 20).map(i -> 2 * i).toArray())) {
                  throw new AssertionError("a wrong sum");
                }
              });
    }
  }

  private static String run(String flag, String... values) {
    List<String> flags = Subprocess.concat(Subprocess.QUICK_START, List.of(flag));
    return Subprocess.output(Subprocess.java(flags, EncryptionTest.class, values));
  }

  @Test
  void aJobOnOneHostLoadsNeitherTlsNorUcx() {
    String loaded = run("-Xlog:class+load", "auto");
    assertTrue(loaded.contains(" dev.ucc.tl.tcp.TcpLink ") && loaded.contains(".UcxTransport "));
    for (String name : List.of("javax.net.ssl.", "ssl.SSL", "net.Tls", "ucx.Ucp", "ucx.Native")) {
      assertEquals(List.of(), loaded.lines().filter(line -> line.contains(name)).toList());
    }
    assertTrue(run("-Xlog:class+load", "Yes").contains(" javax.net.ssl.SSLEngine "));
  }

  /** The JDK renews a key after 128 GiB, which a day of training passes many times. */
  @Test
  void keysAreRenewedInMidStream(@TempDir Path folder) throws IOException {
    Path limits = folder.resolve("java.security");
    Files.writeString(limits, "jdk.tls.keyLimits=AES/GCM/NoPadding KeyUpdate 2^17");
    run("-Djava.security.properties=" + limits, "yes");
  }

  @Test
  void aJvmThatMayNotUseTlsSaysSoAtOnce(@TempDir Path folder) throws IOException {
    Path rules = folder.resolve("java.security");
    Files.writeString(rules, "jdk.tls.disabledAlgorithms=TLSv1.3");
    var failure =
        assertThrows(AssertionError.class, () -> run("-Djava.security.properties=" + rules, "yes"));
    assertTrue(
        failure.getMessage().contains("cannot use TLS 1.3 (see UCC_ENCRYPT)"), failure::getMessage);
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "no"})
  void ranksThatDisagreeFailAtTheStart(String other) {
    Ucc.Builder job = Ucc.builder().setByRank("UCC_ENCRYPT", rank -> rank == 0 ? "yes" : other);
    String words =
        assertThrows(ConfigException.class, () -> job.runLocal(2, Team::barrier)).getMessage();
    assertTrue(words.contains("UCC_ENCRYPT is \"yes\" on rank 0"), words);
    assertTrue(words.contains("\"" + other + "\" on rank 1"), words);
  }

  @Test
  void aBadValueListsTheGoodOnes() {
    Ucc.Builder job = Ucc.builder().set("UCC_ENCRYPT", "tls");
    String words =
        assertThrows(ConfigException.class, () -> job.runLocal(1, Team::barrier)).getMessage();
    assertTrue(words.contains("UCC_ENCRYPT") && words.contains("auto, yes or no"), words);
  }
}
