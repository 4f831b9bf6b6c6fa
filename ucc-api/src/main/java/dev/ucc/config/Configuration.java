package dev.ucc.config;

import dev.ucc.ConfigException;
import dev.ucc.spi.Setting;
import dev.ucc.spi.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The checked settings of one context. It is immutable, so any thread may use it. */
public final class Configuration implements Settings {
  /**
   * A setting's value for people to read.
   *
   * @param source {@code default}, {@code code}, {@code a system property}, {@code the
   *     environment}, or a file and line, followed by the section's heading if it is in one
   */
  public record Entry(String name, String text, String source, String help) {}

  /** A setting with the value that holds outside sections, and those that sections give it. */
  private record Slot(Setting<?> setting, Assignment plain, List<Assignment> inSections) {}

  private final Map<String, Slot> slots;
  private final List<String> warnings;
  private final Set<String> unused;
  private final Map<String, Assignment> matched;

  private Configuration(
      Map<String, Slot> slots,
      List<String> warnings,
      Set<String> unused,
      Map<String, Assignment> matched) {
    this.slots = slots;
    this.warnings = warnings;
    this.unused = unused;
    this.matched = matched;
  }

  /**
   * Reads the sources and checks every value of a declared setting, whether it applies or not.
   *
   * @param declared the settings; one replaces an earlier one of the same name
   * @throws ConfigException if a value is bad or the file cannot be read
   */
  public static Configuration load(Sources sources, List<Setting<?>> declared) {
    Map<String, Slot> slots = new LinkedHashMap<>();
    for (Setting<?> setting : declared) {
      Assignment byDefault = new Assignment(setting.name(), setting.defaultText(), "default", null);
      slots.put(setting.name(), new Slot(setting, byDefault, new ArrayList<>()));
    }
    List<String> warnings = new ArrayList<>();
    Set<String> unknown = new HashSet<>();
    for (Assignment given : sources.read(warnings)) {
      Slot slot = slots.get(given.name());
      if (slot != null) {
        slots.put(given.name(), assign(slot, given));
      } else if (unknown.add(given.name())) {
        warnings.add(
            given.name()
                + " (from "
                + given.source()
                + ") is not a setting and is ignored; the nearest is "
                + Words.nearest(given.name(), slots.keySet()));
      }
    }
    return new Configuration(slots, List.copyOf(warnings), Set.of(), Map.of());
  }

  private static Slot assign(Slot slot, Assignment given) {
    given.parse(slot.setting());
    Section section = given.section();
    if (section == null) {
      // Sections end the file, so whatever comes after them is from a stronger source.
      return new Slot(slot.setting(), given, new ArrayList<>());
    }
    if (CoreSettings.BEFORE_TEAMS.contains(slot.setting())) {
      throw new ConfigException(
          given + " cannot depend on a team's shape; move it above the first section");
    }
    if (!section.byProcessor()) {
      slot.inSections().add(given);
    }
    return slot;
  }

  @Override
  public <T> T get(Setting<T> setting) {
    return matched.getOrDefault(setting.name(), slot(setting).plain()).parse(setting);
  }

  /**
   * Returns the settings with the file's matching sections applied, later ones over earlier ones.
   *
   * @param ranksPerHost the most on any host
   */
  public Configuration forTeam(int teamSize, int ranksPerHost, int hosts) {
    Map<String, Assignment> matching = new HashMap<>();
    for (Slot slot : slots.values()) {
      for (Assignment given : slot.inSections()) {
        Section section = given.section();
        if (section != null && section.matches(teamSize, ranksPerHost, hosts)) {
          matching.put(given.name(), given);
        }
      }
    }
    return new Configuration(slots, warnings, unused, matching);
  }

  /** Returns the same settings, with these left out of {@link #agreed} since nothing reads them. */
  public Configuration withUnused(Collection<Setting<?>> settings) {
    Set<String> names = new HashSet<>(unused);
    for (Setting<?> setting : settings) {
      names.add(setting.name());
    }
    return new Configuration(slots, warnings, names, matched);
  }

  /**
   * Puts each value that a section gives a setting to a further check.
   *
   * @param check throws an {@link IllegalArgumentException} that says what is valid
   */
  public <T> void checkSections(Setting<T> setting, Consumer<T> check) {
    for (Assignment given : slot(setting).inSections()) {
      try {
        check.accept(given.parse(setting));
      } catch (IllegalArgumentException e) {
        throw new ConfigException(given + " is not valid: " + e.getMessage(), e);
      }
    }
  }

  /** Returns each setting's value, followed by the others that sections give it. */
  public List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    for (Slot slot : slots.values()) {
      Assignment current = matched.getOrDefault(slot.setting().name(), slot.plain());
      entries.add(entry(slot.setting(), current));
      for (Assignment given : slot.inSections()) {
        if (!given.source().equals(current.source())) {
          entries.add(entry(slot.setting(), given));
        }
      }
    }
    return entries;
  }

  private static Entry entry(Setting<?> setting, Assignment given) {
    return new Entry(
        setting.name(),
        given.text().isEmpty() && !setting.equals(CoreSettings.CONFIG_FILE)
            ? setting.defaultText()
            : given.shownText(),
        given.section() == null ? given.source() : given.source() + " " + given.section(),
        setting.help());
  }

  /** Returns what was given but has no effect, such as unknown names. None quotes a secret. */
  public List<String> warnings() {
    return warnings;
  }

  /**
   * Returns by name the values that all ranks must share, with their sections. Different spellings
   * of a value give the same text, wherever they were given.
   */
  public SortedMap<String, String> agreed() {
    SortedMap<String, String> agreed = new TreeMap<>();
    for (Slot slot : slots.values()) {
      Setting<?> setting = slot.setting();
      if (setting.isAgreed() && !unused.contains(setting.name())) {
        String plain = canonical(setting, slot.plain());
        StringBuilder text = new StringBuilder(plain);
        for (Assignment given : slot.inSections()) {
          String value = canonical(setting, given);
          // Until one section has changed the value, another that repeats it changes nothing.
          if (text.length() > plain.length() || !value.equals(plain)) {
            text.append(' ').append(given.section()).append(' ').append(value);
          }
        }
        agreed.put(setting.name(), text.toString().strip());
      }
    }
    return Collections.unmodifiableSortedMap(agreed);
  }

  private static String canonical(Setting<?> setting, Assignment given) {
    Object value = given.parse(setting);
    if (value instanceof Boolean yes) {
      return yes ? "yes" : "no";
    }
    if (value instanceof Collection<?> items) {
      // The order of a set may differ from one JVM to the next.
      Collection<String> texts = items instanceof Set ? new TreeSet<>() : new ArrayList<>();
      for (Object item : items) {
        texts.add(String.valueOf(item));
      }
      return String.join(",", texts);
    }
    String text = String.valueOf(value);
    // So does Object's own toString, which an array has too.
    if (value != null && text.startsWith(value.getClass().getName().concat("@"))) {
      return given.text().isEmpty() ? setting.defaultText() : given.text();
    }
    return text;
  }

  private Slot slot(Setting<?> setting) {
    Slot slot = slots.get(setting.name());
    if (slot == null) {
      throw new IllegalArgumentException(
          setting.name()
              + " is not declared; a transport lists its settings in Transport.settings()");
    }
    return slot;
  }
}
