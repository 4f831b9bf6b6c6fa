package dev.ucc.core.selection;

import dev.ucc.ConfigException;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Notices when shading has lost transports. Each transport's jar has a service file of the same
 * name, and by default a shaded jar keeps one. The job would then fail only on several hosts, or
 * run slowly over TCP on one.
 *
 * <p>The sign is a provider that lies in the library's own jar, is named as the library's own are
 * ({@code dev.ucc.tl.*.*Transport}), and was not found. A transport that a program leaves out on
 * purpose has no classes there.
 */
final class ShadedJar {
  private ShadedJar() {}

  /** Throws if the jar that holds this library has a transport that is not among those given. */
  static void check(List<Transport> known) {
    CodeSource source = Transport.class.getProtectionDomain().getCodeSource();
    URL location = source == null ? null : source.getLocation();
    if (location == null || !location.getProtocol().equals("file")) {
      return;
    }
    try {
      check(Path.of(location.toURI()), Transport.class.getClassLoader(), known);
    } catch (IOException | URISyntaxException | IllegalArgumentException e) {
      // A folder of classes, or some other place that no shading has made.
    }
  }

  static void check(Path jar, ClassLoader loader, List<Transport> known) throws IOException {
    Set<String> unlisted = candidates(jar);
    for (Transport transport : known) {
      unlisted.remove(transport.getClass().getName());
    }
    List<String> lost = new ArrayList<>();
    for (String name : unlisted) {
      if (isProvider(name, loader)) {
        lost.add(name);
      }
    }
    if (!lost.isEmpty()) {
      throw new ConfigException(
          "the shaded jar "
              + jar
              + " has lost entries of META-INF/services/"
              + Transport.class.getName()
              + ": it holds but does not list "
              + String.join(", ", lost)
              + ". Merge the service files, with ServicesResourceTransformer in Maven's shade plugin"
              + " or mergeServiceFiles() in Gradle's Shadow. To do without a transport, exclude its"
              + " dependency");
    }
  }

  private static Set<String> candidates(Path jar) throws IOException {
    // Derived from a class, since shading may have moved the packages.
    String spi = Transport.class.getPackageName();
    String folder = spi.substring(0, spi.lastIndexOf('.')).replace('.', '/').concat("/tl/");
    Set<String> names = new TreeSet<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (Enumeration<? extends ZipEntry> all = zip.entries(); all.hasMoreElements(); ) {
        String entry = all.nextElement().getName();
        if (entry.startsWith(folder) && entry.endsWith("Transport.class")) {
          names.add(entry.substring(0, entry.lastIndexOf('.')).replace('/', '.'));
        }
      }
    }
    return names;
  }

  private static boolean isProvider(String name, ClassLoader loader) {
    try {
      Class<?> type = Class.forName(name, false, loader);
      int modifiers = type.getModifiers();
      return Transport.class.isAssignableFrom(type)
          && Modifier.isPublic(modifiers)
          && !Modifier.isAbstract(modifiers);
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }
}
