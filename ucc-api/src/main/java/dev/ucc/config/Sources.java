package dev.ucc.config;

import dev.ucc.ConfigException;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The places where settings are given, and their order of precedence. */
public final class Sources {
  private final Map<String, String> code;
  private final Map<String, String> properties;
  private final Map<String, String> environment;
  private final Map<String, String> defaults;

  /** Takes settings from these maps, and from the file that they lead to. */
  public Sources(
      Map<String, String> code, Map<String, String> properties, Map<String, String> environment) {
    this(code, properties, environment, Map.of());
  }

  private Sources(
      Map<String, String> code,
      Map<String, String> properties,
      Map<String, String> environment,
      Map<String, String> defaults) {
    this.defaults = defaults;
    this.code = code;
    this.properties = properties;
    this.environment = environment;
  }

  /** Takes settings from code, and from this process's properties and environment. */
  public static Sources ofProcess(Map<String, String> code) {
    Properties system = System.getProperties();
    Map<String, String> properties = new HashMap<>();
    for (String name : system.stringPropertyNames()) {
      properties.put(name, system.getProperty(name, ""));
    }
    return new Sources(code, properties, System.getenv());
  }

  /** Returns these sources, above defaults that the program gives. */
  public Sources withDefaults(Map<String, String> given) {
    return new Sources(code, properties, environment, given);
  }

  /** Returns every assignment, each after those that it overrides, and adds to the warnings. */
  List<Assignment> read(List<String> warnings) {
    List<Assignment> all = new ArrayList<>();
    addLayer(all, defaults, "a default in code");
    int belowFile = all.size();
    addLayer(all, ours(environment), "the environment");
    addLayer(all, ours(properties), "a system property");
    addLayer(all, code, "code");
    Assignment named = null;
    for (Assignment assignment : all) {
      if (assignment.name().equals(CoreSettings.CONFIG_FILE.name())) {
        named = assignment.text().equalsIgnoreCase(CoreSettings.HOME_FILE) ? null : assignment;
      }
    }
    if (named == null || !named.text().isEmpty()) {
      all.addAll(belowFile, readFile(named, warnings));
    }
    return all;
  }

  private static Map<String, String> ours(Map<String, String> values) {
    Map<String, String> ours = new HashMap<>();
    for (Map.Entry<String, String> entry : values.entrySet()) {
      if (Assignment.canonicalName(entry.getKey()).startsWith("UCC_")) {
        ours.put(entry.getKey(), entry.getValue());
      }
    }
    return ours;
  }

  private static void addLayer(List<Assignment> all, Map<String, String> values, String source) {
    Map<String, Assignment> layer = new TreeMap<>();
    for (Map.Entry<String, String> entry : values.entrySet()) {
      String name = Assignment.canonicalName(entry.getKey());
      Assignment assignment = new Assignment(name, entry.getValue().strip(), source, null);
      Assignment other = layer.put(name, assignment);
      if (other != null && !other.text().equals(assignment.text())) {
        throw new ConfigException(
            assignment
                + " is also given as \""
                + other.shownText()
                + "\" under another spelling of its name; keep one");
      }
    }
    all.addAll(layer.values());
  }

  private List<Assignment> readFile(@Nullable Assignment named, List<String> warnings) {
    File file = named == null ? homeFile() : expand(named.text());
    if (file == null) {
      return List.of();
    }
    try {
      return ConfigFile.parse(file.getPath(), TextFile.lines(file), warnings);
    } catch (IOException e) {
      throw new ConfigException(
          (named == null ? file : named) + " cannot be read: " + e.getMessage(), e);
    }
  }

  private @Nullable File homeFile() {
    for (String home : homes()) {
      File file = new File(home, "ucc.conf");
      if (file.exists()) {
        return file;
      }
    }
    return null;
  }

  /** No shell has expanded the {@code ~} of a value in a property or in quotes. */
  private File expand(String path) {
    List<String> homes = homes();
    return path.startsWith("~/") && !homes.isEmpty()
        ? new File(homes.getFirst(), path.substring(2))
        : new File(path);
  }

  /**
   * The JVM takes {@code user.home} from the account, and so misses a {@code HOME} that was set.
   */
  private List<String> homes() {
    List<String> homes = new ArrayList<>();
    homes.add(environment.getOrDefault("HOME", ""));
    homes.add(properties.getOrDefault("user.home", ""));
    homes.removeAll(List.of(""));
    return homes;
  }
}
