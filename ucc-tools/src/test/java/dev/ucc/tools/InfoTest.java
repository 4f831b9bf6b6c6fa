package dev.ucc.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.spi.Settings;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import dev.ucc.tools.Run.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class InfoTest extends Sandbox {
  /** A plugin whose hardware is missing. */
  public static final class Pigeon implements Transport {
    @Override
    public String name() {
      return "pigeon";
    }

    @Override
    public int spiVersion() {
      return SPI_VERSION;
    }

    @Override
    public int defaultScore() {
      return 99;
    }

    @Override
    public boolean crossesHosts() {
      return true;
    }

    @Override
    public Optional<String> unavailableReason(Settings settings) {
      return Optional.of("the loft is empty");
    }

    @Override
    public TlContext createContext(TlEnvironment environment) {
      throw new AssertionError("ucc info needs no context");
    }
  }

  private Result info(String... arguments) throws Exception {
    return start(join(tool(UccCommand.class, "info"), List.of(arguments))).finish();
  }

  private static void assertHas(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.replaceAll(" +", " ").contains(part), "no '" + part + "' in:\n" + text);
    }
  }

  @Test
  void theOverviewHasPluginsAndARanksFastPaths() throws Exception {
    write("plugin/META-INF/services/" + Transport.class.getName(), Pigeon.class.getName());
    assertHas(
        info("-cp", "plugin:" + Path.of("target/test-classes").toAbsolutePath()).cleanOut(),
        "UCC for Java",
        "pigeon: unavailable: the loft is empty",
        "shm: score 40",
        "tcp: score 10",
        "epoll: on",
        "native access: on",
        "reductions: Vector API");
    assertHas(
        info("-J-XX:TieredStopAtLevel=1", "-x", "UCC_TLS=^shm").cleanOut(),
        "shm: unavailable: UCC_TLS excludes it",
        "the Vector API is off");
  }

  @Test
  void settingsHaveValueSourceAndHelpButNeverTheSecret() throws Exception {
    write("job.conf", "UCC_TIMEOUT=2m\n[team_size=4]\nUCC_TIMEOUT=3m\n");
    environment.put("UCC_CONFIG_FILE", "job.conf");
    environment.put("UCC_SECRET", "opensesame");
    environment.put("UCC_SECRT", "opensesame");
    Result result = info("--config", "-J-Ducc.tls=tcp");
    assertEquals(0, result.status());
    assertHas(
        result.out(),
        "UCC_TLS=tcp (a system property)",
        "UCC_TIMEOUT=2m (job.conf:1)\nUCC_TIMEOUT=3m (job.conf:3 [team_size=4])\n How long",
        "UCC_SECRET=(hidden) (the environment)",
        "UCC_RANK= (default)");
    assertHas(result.err(), "UCC_SECRT", "the nearest is UCC_SECRET");
    assertFalse(result.toString().contains("opensesame"));
  }

  @Test
  void scoresFollowTuningAndTheTeamsShape() throws Exception {
    environment.put("UCC_TL_SHM_TUNE", "alltoall:1k-2k:0");
    environment.put("UCC_TL_TCP_TUNE", "allreduce:1m-inf:inf:@ring#alltoall:0");
    assertHas(
        info("--scores", "--algorithms").cleanOut(),
        "allreduce host 1m-inf tcp ring inf",
        "alltoall host 0-1023 shm",
        "alltoall host 1k-2k none",
        "tcp allreduce @0 ",
        "hier barrier @0 ");
    assertHas(
        info("--scores", "-n", "8", "--hosts", "2").cleanOut(),
        "8 ranks on 2 hosts",
        "barrier host 0-inf hier");
  }

  @Test
  void aBadSettingIsOneLine() throws Exception {
    Result result = info("-x", "UCC_TLS=udp");
    result.assertFailed(1, "udp", "shm", "tcp");
    assertEquals(1, result.err().lines().count());
  }
}
