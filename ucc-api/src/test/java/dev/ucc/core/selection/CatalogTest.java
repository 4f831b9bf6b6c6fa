package dev.ucc.core.selection;

import static dev.ucc.CollectiveKind.ALLREDUCE;
import static dev.ucc.core.selection.Fakes.GPU;
import static dev.ucc.core.selection.Fakes.SHM;
import static dev.ucc.core.selection.Fakes.TCP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.ConfigException;
import dev.ucc.config.Sources;
import dev.ucc.core.selection.Fakes.FakeTransport;
import dev.ucc.spi.Setting;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest {
  public static final class Plugin extends FakeTransport {
    public Plugin() {
      super("plugin", 5, true);
    }
  }

  public static final class LacksALibrary extends FakeTransport {
    public LacksALibrary() {
      super("lacking", 5, true);
      throw new NoClassDefFoundError("io/netty/Buffer");
    }
  }

  @TempDir Path folder;

  private static void assertRefused(String part, Executable loading) {
    String message = assertThrows(ConfigException.class, loading).getMessage();
    assertTrue(message.contains(part), message);
  }

  /** Loads with a context class loader that alone lists a provider. */
  private List<Transport> found(String provider, Transport... extra) throws IOException {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve(Transport.class.getName()), provider);
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, before)) {
      thread.setContextClassLoader(loader);
      Path empty = Files.writeString(folder.resolve("ucc.conf"), "");
      return Catalog.load(
              Sources.ofProcess(Map.of("ucc.config.file", empty.toString())),
              List.of(extra),
              List.of(),
              List.of())
          .found();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void findsProvidersThroughTheContextClassLoader() throws IOException {
    assertEquals(
        1, found(Plugin.class.getName()).stream().filter(Plugin.class::isInstance).count());
  }

  @Test
  void providersFromCodeJoinOrReplace() throws IOException {
    Transport namesake = new FakeTransport("plugin", 1, true);
    List<Transport> found = found(Plugin.class.getName(), namesake, GPU);
    assertTrue(found.containsAll(List.of(namesake, GPU)));
    assertFalse(found.stream().anyMatch(Plugin.class::isInstance));
  }

  @Test
  void namesAProviderThatFailsToLoad() {
    assertRefused("com.example.Missing", () -> found("com.example.Missing"));
    assertRefused("LacksALibrary", () -> found(LacksALibrary.class.getName()));
    assertRefused("io/netty/Buffer", () -> found(LacksALibrary.class.getName()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "TCP", "my_tl", "all", "hier"})
  void refusesABadName(String name) {
    assertRefused(
        "is named \"" + name + "\"",
        () -> Fakes.catalog(Map.of(), new FakeTransport(name, 1, true)));
  }

  @Test
  void refusesProvidersThatBreakOtherRules() {
    assertRefused(
        "are both named \"tcp\"",
        () -> Fakes.catalog(Map.of(), TCP, new FakeTransport("tcp", 1, true)));
    assertRefused(
        "default score -1", () -> Fakes.catalog(Map.of(), new FakeTransport("x", -1, true)));
    assertRefused(
        "algorithm named \"7\"",
        () ->
            Fakes.catalog(
                Map.of(), new FakeTransport("x", 1, true, new Fakes.Algorithm("7", ALLREDUCE))));
    Fakes.Algorithm twice = new Fakes.Algorithm("twice", ALLREDUCE);
    assertRefused(
        "is used once",
        () -> Fakes.catalog(Map.of(), new FakeTransport("x", 1, true, twice, twice)));
    Transport newer =
        new FakeTransport("x", 1, true) {
          @Override
          public int spiVersion() {
            return 99;
          }
        };
    assertRefused("was built for SPI version 99", () -> Fakes.catalog(Map.of(), newer));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UCC_TIMEOUT", "UCC_TL_X_TUNE", "UCC_TL_X_lower"})
  void refusesASettingThatIsNotTheProvidersOwn(String name) {
    Transport transport =
        new FakeTransport("x", 1, true) {
          @Override
          public List<Setting<?>> settings() {
            return List.of(Setting.ofBoolean(name, "no", ""));
          }
        };
    assertRefused("declares the setting " + name, () -> Fakes.catalog(Map.of(), transport));
  }

  @Test
  void ordersByScoreAndThenName() {
    Transport tied = new FakeTransport("aaa", 10, true);
    assertEquals(List.of(SHM, tied, TCP), Fakes.catalog(Map.of(), TCP, tied, SHM).enabled());
  }

  @Test
  void tellsWhyATransportIsOut() {
    Catalog catalog = Fakes.catalog(Map.of("ucc.tls", "^SHM"));
    assertEquals(List.of(GPU, TCP), catalog.enabled());
    assertEquals(
        Map.of("shm", "UCC_TLS excludes it", "gpu", "there is no driver"), catalog.unusableHere());
  }

  @Test
  void anUnknownTransportListsTheKnownOnes() {
    assertRefused(
        "UCC_TLS=\"tcp,upc\" (from code) is not valid: there is no transport \"upc\"; the known ones are shm, gpu, tcp",
        () -> Fakes.catalog(Map.of("UCC_TLS", "tcp,upc")));
  }

  @Test
  void aSectionCannotAddATransport() throws IOException {
    Path file = Files.writeString(folder.resolve("ucc.conf"), "UCC_TLS=shm\n[ppn=1]\nUCC_TLS=tcp");
    assertRefused(
        ":3) is not valid: a section can only choose among the transports allowed above it: shm",
        () -> Fakes.catalog(Map.of("UCC_CONFIG_FILE", file.toString())));
  }

  @Test
  void numbersOwnAlgorithmsFirst() {
    Catalog catalog = Fakes.catalog(Map.of());
    assertEquals(
        List.of("slots", "recursive_doubling", "ring", "chain"),
        catalog.algorithms("shm", ALLREDUCE));
    assertEquals(
        List.of("leaders", "recursive_doubling", "ring", "chain"),
        catalog.algorithms("hier", ALLREDUCE));
    assertEquals(List.of("native"), catalog.algorithms("gpu", ALLREDUCE));
  }

  @Test
  void ranksAgreeOnMeaningsNotSpellings() {
    Map<String, String> expected =
        Map.of(
            "UCC_ENCRYPT",
            "auto",
            "UCC_TLS",
            "tcp",
            "UCC_TL_TCP_TUNE",
            "broadcast:0#allreduce:0-4k:@ring",
            "UCC_TL_TCP_LAZY_INIT",
            "no",
            "UCC_TL_HIER_TUNE",
            "");
    Map<String, String> respelt =
        Map.of(
            "ucc.tls", "^Shm,GPU",
            "ucc.tl.tcp.tune", "@1:0-4096:AllReduce#0:bcast#scan:10",
            "ucc.tl.tcp.lazy-init", "off",
            "ucc.tl.shm.tune", "0",
            "ucc.timeout", "1s");
    assertEquals(expected, Fakes.catalog(respelt).configuration().agreed());
    assertEquals(expected, Fakes.catalog(expected, TCP).configuration().agreed());
  }
}
