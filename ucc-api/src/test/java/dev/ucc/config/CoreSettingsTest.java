package dev.ucc.config;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CoreSettingsTest {
  @ParameterizedTest
  @CsvSource({"30s,PT30S", "500ms,PT0.5S", "1.5m,PT90S", "2H,PT2H", "0.1s,PT0.1S", "10 min,PT10M"})
  void readsTimes(String text, Duration expected) {
    assertEquals(expected, CoreSettings.TIMEOUT.parse(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"never", "NEVER", "inf", "99999999999h"})
  void readsNoLimit(String text) {
    assertEquals(ChronoUnit.FOREVER.getDuration(), CoreSettings.TIMEOUT.parse(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30    | a time needs a unit, such as 30s or 30ms
          0     | expected a time above zero, such as 30s; to wait without limit, write never
          0s    | expected a time above zero, such as 30s; to wait without limit, write never
          -5s   | expected a time such as 500ms, 30s, 1.5m or 2h, or never
          1,5m  | expected a time such as 500ms, 30s, 1.5m or 2h, or never
          1m30s | expected a time such as 500ms, 30s, 1.5m or 2h, or never
          """)
  void refusesOtherTimes(String text, String message) {
    assertEquals(
        message,
        assertThrows(IllegalArgumentException.class, () -> CoreSettings.TIMEOUT.parse(text))
            .getMessage());
  }

  @ParameterizedTest
  @CsvSource({
    "off,OFF",
    "Info,INFO",
    "WARN,OFF",
    "DIAG,OFF",
    "poll,TRACE",
    "debug,DEBUG",
    "trace,TRACE",
    "error,OFF"
  })
  void readsLevels(String text, Level level) {
    assertEquals(level, CoreSettings.COLL_TRACE.parse(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ALL|shm nccl tcp",
        "tcp|tcp",
        "TCP, Shm|shm tcp",
        "^shm|nccl tcp",
        "^ shm,nccl,|tcp"
      })
  void filtersTransports(String text, String allowed) {
    assertEquals(
        allowed,
        String.join(" ", CoreSettings.TLS.parse(text).apply(List.of("shm", "nccl", "tcp"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"^", ",", "tcp,^shm", "^shm,^tcp", "all,tcp", "^all"})
  void refusesMixedFilters(String text) {
    assertThrows(IllegalArgumentException.class, () -> CoreSettings.TLS.parse(text));
  }
}
