package dev.ucc.tools.launch;

import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.config.Sources;
import dev.ucc.spi.Encryption;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.Setting;
import dev.ucc.tools.program.Invocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The ranks' settings that the launcher keeps to as well, from the sources that ranks read. It
 * checks no others, since those may belong to a transport that only the ranks have.
 */
record JobSettings(
    ListenPolicy listenPolicy,
    Path sharedMemoryFolder,
    Optional<Path> trace,
    boolean profile,
    boolean status,
    Encryption encryption) {
  static final String CONFIG_FILE = "UCC_CONFIG_FILE";
  static final String CONFIG_FILE_PROPERTY = "ucc.config.file";

  private static final String INTERFACES = "UCC_TL_TCP_IFACE";
  private static final String PORTS = "UCC_TL_TCP_PORT_RANGE";
  private static final String SHARED_MEMORY = "UCC_TL_SHM_DIR";
  private static final String DEFAULT_SHARED_MEMORY = "/dev/shm";

  /** Reads the settings, or throws a {@link dev.ucc.ConfigException}. */
  static JobSettings of(Invocation invocation) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    invocation.applyTo(environment);
    Map<String, String> properties = invocation.properties();
    Optional<Path> file = configFile(invocation);
    if (file.isEmpty() && !namesOne(environment) && !namesOne(properties)) {
      return new JobSettings(
          ListenPolicy.ANY,
          Path.of(DEFAULT_SHARED_MEMORY),
          Optional.empty(),
          false,
          true,
          Encryption.AUTO); // Loads no parser.
    }
    Setting<String> interfaces = ListenPolicy.interfacesSetting(INTERFACES, "");
    Setting<String> ports = ListenPolicy.portsSetting(PORTS, "");
    Setting<Path> folder = Setting.of(SHARED_MEMORY, DEFAULT_SHARED_MEMORY, "", Path::of);
    Map<String, String> code = Map.of(CONFIG_FILE, file.map(Path::toString).orElse(""));
    Configuration settings =
        Configuration.load(
            new Sources(code, properties, environment),
            List.of(
                interfaces,
                ports,
                folder,
                CoreSettings.TRACE_FILE,
                CoreSettings.PROFILE,
                CoreSettings.STATUS,
                CoreSettings.ENCRYPT));
    return new JobSettings(
        ListenPolicy.of(settings, interfaces, ports),
        invocation.resolve(settings.get(folder)),
        Optional.of(settings.get(CoreSettings.TRACE_FILE))
            .filter(name -> !name.isEmpty())
            .map(Path::of),
        settings.get(CoreSettings.PROFILE),
        settings.get(CoreSettings.STATUS),
        settings.get(CoreSettings.ENCRYPT));
  }

  /** Returns the file of settings that ranks read here. If it is missing, they will say so. */
  static Optional<Path> configFile(Invocation invocation) {
    List<String> homes = new ArrayList<>();
    homes.add(invocation.variable("HOME").orElse(""));
    homes.add(invocation.property("user.home").orElse(System.getProperty("user.home")));
    homes.removeAll(List.of(""));
    String named =
        invocation
            .property(CONFIG_FILE_PROPERTY)
            .orElse(invocation.variable(CONFIG_FILE).orElse(CoreSettings.HOME_FILE))
            .strip();
    List<Path> candidates = new ArrayList<>();
    if (named.isEmpty()) {
      return Optional.empty();
    } else if (named.equalsIgnoreCase(CoreSettings.HOME_FILE)) {
      for (String home : homes) {
        candidates.add(Path.of(home, "ucc.conf"));
      }
    } else if (named.startsWith("~/") && !homes.isEmpty()) {
      candidates.add(Path.of(homes.getFirst(), named.substring(2)));
    } else {
      candidates.add(invocation.resolve(Path.of(named)));
    }
    for (Path candidate : candidates) {
      if (Files.isRegularFile(candidate)) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }

  private static boolean namesOne(Map<String, String> values) {
    for (String name : values.keySet()) {
      String canonical = name.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
      if (List.of(
              INTERFACES,
              PORTS,
              SHARED_MEMORY,
              "UCC_TRACE_FILE",
              "UCC_PROFILE",
              "UCC_STATUS",
              "UCC_ENCRYPT")
          .contains(canonical)) {
        return true;
      }
    }
    return false;
  }
}
