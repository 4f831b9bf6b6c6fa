package dev.ucc.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.ConfigException;
import java.time.Duration;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverChecksTest {
  @Test
  void propertiesMapToSettings() {
    StageSettings settings =
        StageSettings.of(
            Map.of(
                "spark.ucc.tl.tcp.lazy-init", "no",
                "spark.ucc.config_file", "/only/on/executors",
                "spark.ucc.slot.wait", "90s",
                "spark.uccx", "other"));
    assertEquals(
        Map.of("UCC_TL_TCP_LAZY_INIT", "no", "UCC_CONFIG_FILE", "/only/on/executors"),
        settings.library());
    assertEquals(Duration.ofSeconds(90), settings.slotWait());
    settings.check();
  }

  @Test
  void badPropertiesAreNamed() {
    assertRefused("spark.ucc.slot.wait=\"5\"", Map.of("spark.ucc.slot.wait", "5"));
    assertRefused("spark.ucc.TLS", Map.of("spark.ucc.tls", "tcp", "spark.ucc.TLS", "shm"));
    assertRefused("UCC_TLS=\"tpc\"", Map.of("spark.ucc.tls", "tpc"));
  }

  private static void assertRefused(String words, Map<String, String> properties) {
    String message =
        assertThrows(ConfigException.class, () -> StageSettings.of(properties).check())
            .getMessage();
    assertTrue(message.contains(words), message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          local-cluster[2, 3, 1024] | task.cpus=2                           | 2
          spark://master:7077       | cores.max=12 task.cpus=2              | 6
          spark://master:7077       | executor.instances=3                  | -1
          yarn                      | executor.instances=3 executor.cores=4 | 12
          k8s://master              | executor.cores=5 task.cpus=2          | 4
          """)
  void theConfigurationMayLimitTheSlots(String master, String properties, int limit) {
    SparkConf conf = new SparkConf(false).setMaster(master);
    for (String property : properties.split(" ", -1)) {
      String[] parts = property.split("=", -1);
      conf.set("spark." + parts[0], parts[1]);
    }
    assertEquals(limit, Slots.limit(conf).orElse(-1));
  }
}
