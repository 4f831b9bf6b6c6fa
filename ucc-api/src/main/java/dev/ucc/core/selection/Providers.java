package dev.ucc.core.selection;

import dev.ucc.ConfigException;
import dev.ucc.spi.Setting;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;

/** Finds the transports' providers, and refuses those that break the SPI's rules. */
final class Providers {
  private Providers() {}

  /** Searches the thread's context class loader and this library's own. */
  static List<Transport> discover() {
    Map<String, Transport> byClass = new LinkedHashMap<>();
    ClassLoader own = Transport.class.getClassLoader();
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    try {
      if (context != null && !context.equals(own) && seesThisSpi(context)) {
        for (Transport transport : ServiceLoader.load(Transport.class, context)) {
          byClass.put(transport.getClass().getName(), transport);
        }
      }
      for (Transport transport : ServiceLoader.load(Transport.class, own)) {
        byClass.putIfAbsent(transport.getClass().getName(), transport);
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new ConfigException(
          "a transport failed to load: "
              + e
              + (e.getCause() == null ? "" : ", caused by " + e.getCause())
              + "; add what it needs to the class path, or take its jar off",
          e);
    }
    return new ArrayList<>(byClass.values());
  }

  /** A loader with its own copy of the library has providers for that copy alone. */
  private static boolean seesThisSpi(ClassLoader loader) {
    try {
      return Class.forName(Transport.class.getName(), false, loader) == Transport.class;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  /**
   * Returns both lists as one, by default score and then name; an extra one replaces its namesake.
   */
  static List<Transport> merge(List<Transport> found, List<Transport> extra) {
    Map<String, Transport> byName = byName(found);
    byName.putAll(byName(extra));
    List<Transport> all = new ArrayList<>(byName.values());
    all.sort((a, b) -> Integer.compare(b.defaultScore(), a.defaultScore()));
    return List.copyOf(all);
  }

  private static Map<String, Transport> byName(List<Transport> transports) {
    Map<String, Transport> byName = new TreeMap<>();
    for (Transport transport : transports) {
      try {
        check(transport);
      } catch (ConfigException e) {
        throw e;
      } catch (RuntimeException | LinkageError e) {
        throw new ConfigException(describe(transport) + " failed to load: " + e, e);
      }
      Transport other = byName.put(transport.name(), transport);
      if (other != null) {
        throw new ConfigException(
            describe(other)
                + " and "
                + describe(transport)
                + " are both named \""
                + transport.name()
                + "\"; remove one");
      }
    }
    return byName;
  }

  private static void check(Transport transport) {
    if (transport.spiVersion() < 1 || transport.spiVersion() > Transport.SPI_VERSION) {
      throw new ConfigException(
          describe(transport)
              + " was built for SPI version "
              + transport.spiVersion()
              + ", but this library knows those from 1 to "
              + Transport.SPI_VERSION
              + "; use a release of UCC that knows it");
    }
    if (!isValidName(transport.name())) {
      throw new ConfigException(
          describe(transport)
              + " is named \""
              + transport.name()
              + "\"; a name has lower-case letters and digits only, and is neither all nor hier");
    }
    if (transport.defaultScore() < 0) {
      throw new ConfigException(
          describe(transport)
              + " has the default score "
              + transport.defaultScore()
              + "; a score is 0 or more");
    }
    String prefix = Candidate.prefix(transport.name());
    Set<String> taken = new HashSet<>(List.of("TUNE", "LAZY_INIT"));
    for (Setting<?> setting : transport.settings()) {
      String name = setting.name();
      if (!name.startsWith(prefix)
          || !consistsOf(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
          || !taken.add(name.substring(prefix.length()))) {
        throw new ConfigException(
            describe(transport)
                + " declares the setting "
                + name
                + "; each must have its own name in capitals that starts with "
                + prefix
                + ", and the core adds TUNE and LAZY_INIT");
      }
    }
    Set<String> listed = new HashSet<>();
    for (TlAlgorithm algorithm : transport.algorithms()) {
      if (!consistsOf(algorithm.name(), "abcdefghijklmnopqrstuvwxyz0123456789_-")
          || consistsOf(algorithm.name(), "0123456789")
          || !listed.add(
              String.join("/", algorithm.kind().name(), algorithm.name().replace('-', '_')))) {
        throw new ConfigException(
            describe(transport)
                + " has an algorithm named \""
                + algorithm.name()
                + "\"; a name has lower-case letters, may have digits, _ and -, and is used once for a collective");
      }
    }
  }

  private static boolean isValidName(String name) {
    return !name.isEmpty()
        && consistsOf(name, "abcdefghijklmnopqrstuvwxyz0123456789")
        && !name.equals("all")
        && !name.equals(Candidate.HIER);
  }

  private static boolean consistsOf(String text, String characters) {
    for (int i = 0; i < text.length(); i++) {
      if (characters.indexOf(text.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
  }

  private static String describe(Transport transport) {
    return "transport ".concat(transport.getClass().getName());
  }
}
