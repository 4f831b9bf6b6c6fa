package dev.ucc.config;

import static dev.ucc.config.CoreSettings.HOST_ID;
import static dev.ucc.config.CoreSettings.SECRET;
import static dev.ucc.config.CoreSettings.TIMEOUT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.ConfigException;
import dev.ucc.spi.Setting;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
  private static final Setting<Long> SLOT =
      Setting.ofBytes("UCC_TL_X_SLOT", "1k", "A slot's size.", 1, 1 << 20).agreed();
  private static final Setting<String> TUNE = Setting.of("UCC_TL_X_TUNE", "", "", text -> text);

  @TempDir Path home;

  private Path file() {
    return home.resolve("ucc.conf");
  }

  private Configuration load(
      Map<String, String> code, Map<String, String> properties, Map<String, String> environment) {
    List<Setting<?>> declared = new ArrayList<>(CoreSettings.ALL);
    declared.addAll(List.of(SLOT, TUNE));
    Map<String, String> withHome = new HashMap<>(environment);
    withHome.put("HOME", home.toString());
    return Configuration.load(new Sources(code, properties, withHome), declared);
  }

  private Configuration load() {
    return load(Map.of(), Map.of(), Map.of());
  }

  private Configuration loadFile(String text) throws IOException {
    Files.writeString(file(), text);
    return load();
  }

  private String refusal(Executable loading) {
    return assertThrows(ConfigException.class, loading)
        .getMessage()
        .replace(file().toString(), "FILE");
  }

  @Test
  void eachSourceBeatsTheOneBefore() throws IOException {
    assertEquals(Duration.ofMinutes(10), load().get(TIMEOUT));
    assertEquals(1, loadFile("UCC_TIMEOUT=1s").get(TIMEOUT).toSeconds());
    Map<String, String> environment = Map.of("UCC_TIMEOUT", "2s");
    Map<String, String> properties = Map.of("ucc.timeout", "3s");
    assertEquals(2, load(Map.of(), Map.of(), environment).get(TIMEOUT).toSeconds());
    assertEquals(3, load(Map.of(), properties, environment).get(TIMEOUT).toSeconds());
    assertEquals(
        4, load(Map.of("ucc.timeout", "4s"), properties, environment).get(TIMEOUT).toSeconds());
    assertEquals(
        600, load(Map.of("UCC_TIMEOUT", ""), properties, environment).get(TIMEOUT).toSeconds());
  }

  @Test
  void theNamedFileReplacesTheOneAtHome() throws IOException {
    Files.writeString(file(), "UCC_HOST_ID=home\nUCC_TIMEOUT=1s");
    Files.writeString(home.resolve("other.conf"), "UCC_HOST_ID=other");
    Configuration configuration =
        load(Map.of(), Map.of("ucc.config.file", "~/other.conf"), Map.of());
    assertEquals("other", configuration.get(HOST_ID));
    assertEquals(Duration.ofMinutes(10), configuration.get(TIMEOUT));
  }

  @Test
  void theHomeFolderMayComeFromTheJvm() throws IOException {
    Files.writeString(file(), "UCC_HOST_ID=a");
    Sources sources = new Sources(Map.of(), Map.of("user.home", home.toString()), Map.of());
    assertEquals("a", Configuration.load(sources, CoreSettings.ALL).get(HOST_ID));
  }

  @Test
  void aNamedFileMustBeReadable() {
    for (Path path : List.of(file(), home)) {
      Map<String, String> environment = Map.of("UCC_CONFIG_FILE", path.toString());
      String message =
          assertThrows(ConfigException.class, () -> load(Map.of(), Map.of(), environment))
              .getMessage();
      assertTrue(
          message.startsWith(
              "UCC_CONFIG_FILE=\"" + path + "\" (from the environment) cannot be read: "),
          message);
    }
  }

  @Test
  void twoSpellingsMayNotDisagree() {
    assertThrows(
        ConfigException.class,
        () -> load(Map.of("ucc.timeout", "1s", "UCC_TIMEOUT", "2s"), Map.of(), Map.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32", "windows-1252"})
  void anotherEncodingIsToldHowToSaveIt(String name) throws IOException {
    for (String line :
        List.of("UCC_HOST_ID=nœud", "UCC_HOST_ID='é' # x", "[é=2]", "UCC_TIMEOUT\u00a0= 1s")) {
      Files.writeString(file(), line, Charset.forName(name));
      String message = assertThrows(ConfigException.class, this::load).getMessage();
      assertTrue(message.endsWith("save it as UTF-8"), message);
    }
  }

  @Test
  void aStrayByteInACommentIsHarmless() throws IOException {
    Files.writeString(
        file(), "# café\nUCC_TIMEOUT=1s ; été\n[ppn=9] # é", Charset.forName("windows-1252"));
    assertEquals(Duration.ofSeconds(1), load().get(TIMEOUT));
  }

  @Test
  void readsEveryLineEndingWithOrWithoutAMark() throws IOException {
    for (String mark : List.of("", "\ufeff")) {
      for (String ending : List.of("\n", "\r\n", "\r")) {
        Files.writeString(file(), mark + "UCC_HOST_ID=nœud" + ending + "UCC_TIMEOUT=1s" + ending);
        assertEquals("nœud", load().get(HOST_ID));
        assertEquals(Duration.ofSeconds(1), load().get(TIMEOUT));
      }
      Files.writeString(file(), mark);
      assertEquals("", load().get(HOST_ID));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UCC_TL_X_TUNE=a:0#b:1",
        "  export\tucc_tl_x_tune = a:0#b:1  ",
        "ucc.tl.x.tune=\"a:0#b:1\" # why",
        "UCC_TL_X_TUNE='a:0#b:1';",
        "UCC_TL_X_TUNE=“a:0#b:1”",
        "UCC_TL_X_TUNE\u00a0=\u00a0a:0#b:1\u200b",
        "# first\n\n; second\nUCC_TL_X_TUNE=a:0#b:1 # note: it's quicker"
      })
  void readsLinesAsPeopleTypeThem(String text) throws IOException {
    Configuration configuration = loadFile(text);
    assertEquals("a:0#b:1", configuration.get(TUNE));
    assertEquals(List.of(), configuration.warnings());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          UCC_TIMEOUT=30   | UCC_TIMEOUT="30" (from FILE:2) is not valid: a time needs a unit, such as 30s or 30ms
          UCC_TLS: tcp     | FILE:2: UCC_TLS is not followed by "="; expected NAME=value, a [section] or a # comment
          UCC_TLS="tcp     | FILE:2: the value of UCC_TLS opens with a quote, but does not end with it
          [ppn=4           | FILE:2: [ppn=4: expected a heading alone on its line, such as [team_size=4]
          [ppn=1 ppn=2]    | FILE:2: [ppn=1 ppn=2]: ppn is given twice
          [ppn=8-2]        | FILE:2: [ppn=8-2]: "8-2" is not a count from 1 or a rising range, such as 4, 2-8 or 16-inf
          [size=4]         | FILE:2: [size=4]: "size=4" is not a condition; expected team_size, ppn or nnodes, as in [team_size=4-8 nnodes=2]
          UCC_HOST_ID=a    | UCC_HOST_ID="a" (from FILE:2) cannot depend on a team's shape; move it above the first section
          """)
  void aBadLineIsRefusedEvenInASection(String line, String message) {
    assertEquals(message, refusal(() -> loadFile("[team_size=999]\n" + line)));
  }

  @Test
  void sectionsApplyWhereTheyMatch() throws IOException {
    Configuration configuration =
        loadFile(
            """
            UCC_TL_X_SLOT=1
            [team_size=4-inf]
            UCC_TL_X_SLOT=2
            [ Team_Size = 4 - 8, ppn=1 nnodes=4 ] # small jobs
            UCC_TL_X_SLOT=3
            [vendor=intel model=skylake team_size=4]
            UCC_TL_X_SLOT=4
            """);
    assertEquals(1, configuration.get(SLOT));
    assertEquals(1, configuration.forTeam(3, 1, 3).get(SLOT));
    assertEquals(2, configuration.forTeam(4, 2, 2).get(SLOT));
    assertEquals(2, configuration.forTeam(5, 2, 4).get(SLOT));
    assertEquals(3, configuration.forTeam(4, 1, 4).get(SLOT));
    assertEquals(1, configuration.forTeam(4, 1, 4).forTeam(2, 2, 1).get(SLOT));
    assertEquals(
        Map.of(
            "UCC_ENCRYPT",
            "auto",
            "UCC_TL_X_SLOT",
            "1 [team_size=4-inf] 2 [team_size=4-8 ppn=1 nnodes=4] 3"),
        configuration.agreed());
    assertEquals(
        List.of(
            new Configuration.Entry("UCC_TL_X_SLOT", "1", file() + ":1", "A slot's size."),
            new Configuration.Entry(
                "UCC_TL_X_SLOT", "2", file() + ":3 [team_size=4-inf]", "A slot's size."),
            new Configuration.Entry(
                "UCC_TL_X_SLOT",
                "3",
                file() + ":5 [team_size=4-8 ppn=1 nnodes=4]",
                "A slot's size.")),
        configuration.entries().stream()
            .filter(entry -> entry.name().equals(SLOT.name()))
            .toList());

    Configuration overridden = load(Map.of(), Map.of(), Map.of("UCC_TL_X_SLOT", "4k"));
    assertEquals(4096, overridden.forTeam(4, 1, 4).get(SLOT));
    assertEquals(Map.of("UCC_ENCRYPT", "auto", "UCC_TL_X_SLOT", "4096"), overridden.agreed());
  }

  @Test
  void warnsOnceOfWhatHasNoEffect() throws IOException {
    Files.writeString(
        file(),
        """
        UCC_TIMEOUT=1s
        UCC_TIMEOUT=2s
        UCC_TL_X_TUNE=a:0 #b:1
        [vendor=amd]
        UCC_TIMOUT=1s
        [sock=2]
        UCC_TIMOUT=1s
        """);
    Configuration configuration =
        load(Map.of(), Map.of(), Map.of("UCC_TL", "tcp", "UCCELLO", "1", "UCC_TIMOUT", "1s"));
    assertEquals(
        List.of(
            "FILE:2: UCC_TIMEOUT replaces the value given at FILE:1",
            "FILE:3: \"#b:1\" is read as a comment; if it is part of UCC_TL_X_TUNE, put the value in quotes",
            "FILE:4: sections with vendor, model or sock never apply; team_size, ppn and nnodes are supported",
            "UCC_TIMOUT (from FILE:5) is not a setting and is ignored; the nearest is UCC_TIMEOUT",
            "UCC_TL (from the environment) is not a setting and is ignored; the nearest is UCC_TLS"),
        configuration.warnings().stream()
            .map(text -> text.replace(file().toString(), "FILE"))
            .toList());
    assertEquals(Duration.ofSeconds(2), configuration.get(TIMEOUT));
  }

  @Test
  void theSecretIsNeverShown() throws IOException {
    Configuration configuration = loadFile("UCC_SECRET=OPAL1\nUCC_SECRET=OPAL2\nUCC_SECERT=OPAL3");
    assertEquals("OPAL2", configuration.get(SECRET));
    List<Object> shown =
        new ArrayList<>(
            List.of(configuration.entries(), configuration.warnings(), configuration.agreed()));
    shown.add(
        refusal(
            () -> load(Map.of("UCC_SECRET", "OPAL4", "ucc.secret", "OPAL5"), Map.of(), Map.of())));
    for (String text :
        List.of(
            "UCC_SECRET OPAL6",
            "UCC_SECRET-OPAL7",
            "UCC_SECRET='OPAL8",
            "OPAL9",
            "[ppn=1]\nUCC_SECRET=OPAL0")) {
      shown.add(refusal(() -> loadFile(text)));
    }
    assertFalse(shown.toString().contains("OPAL"), shown.toString());
  }

  @Test
  void agreedTextIsTheSameInEveryJvm() {
    Setting<Set<String>> set =
        Setting.of("UCC_SET", "b,a", "", text -> new LinkedHashSet<>(Words.split(text, ",")));
    Setting<char[]> array = Setting.of("UCC_ARRAY", "xy", "", String::toCharArray);
    Configuration configuration =
        Configuration.load(
            new Sources(Map.of(), Map.of(), Map.of()), List.of(set.agreed(), array.agreed()));
    assertEquals(Map.of("UCC_SET", "a,b", "UCC_ARRAY", "xy"), configuration.agreed());
    assertThrows(IllegalArgumentException.class, () -> configuration.get(TIMEOUT));
  }
}
