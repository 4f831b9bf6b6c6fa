package dev.ucc.spi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingTest {
  private static final Setting<Long> SIZE =
      Setting.ofBytes("UCC_TL_X_SIZE", "4k", "", 64, 1L << 40);
  private static final Setting<Boolean> SWITCH = Setting.ofBoolean("UCC_TL_X_ON", "yes", "");

  @ParameterizedTest
  @CsvSource({
    "64,64",
    "256b,256",
    "4k,4096",
    "4 KiB,4096",
    "1.5MB,1572864",
    "2G,2147483648",
    "1t,1099511627776"
  })
  void readsSizes(String text, long bytes) {
    assertEquals(bytes, SIZE.parse(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "k",
        "63",
        "2t",
        "-4k",
        "4x",
        "0.3k",
        "64.000",
        "1,024",
        "1e3",
        "16777217t",
        "1.2.3k"
      })
  void refusesOtherSizes(String text) {
    assertEquals(
        "expected a whole number of bytes from 64 to 1099511627776, with an optional unit k, m, g or t",
        assertThrows(IllegalArgumentException.class, () -> SIZE.parse(text)).getMessage());
  }

  @ParameterizedTest
  @CsvSource({
    "yes,true",
    "Y,true",
    "TRUE,true",
    "on,true",
    "1,true",
    "No,false",
    "n,false",
    "false,false",
    "off,false",
    "0,false"
  })
  void readsSwitches(String text, boolean on) {
    assertEquals(on, SWITCH.parse(text));
  }

  @Test
  void refusesOtherSwitches() {
    assertThrows(IllegalArgumentException.class, () -> SWITCH.parse("maybe"));
  }
}
