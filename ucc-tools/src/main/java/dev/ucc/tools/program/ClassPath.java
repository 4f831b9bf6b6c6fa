package dev.ucc.tools.program;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** A class path of absolute paths, with no wildcards left. */
public record ClassPath(List<Path> entries) {
  /** The class path with no entry. */
  public static final ClassPath EMPTY = of();

  /** The jar of an MPI API, or its classes in a checkout. */
  private static final Pattern MPI_API =
      Pattern.compile(".*[/\\\\](?:ucc-)?(mpi|mpj)(?:-[0-9][^/]*[.]jar|/target/classes)");

  static ClassPath of(Path... entries) {
    return new ClassPath(List.of(entries));
  }

  /** Reads a class path as {@code java} does: {@code lib/*} stands for that folder's jars. */
  public static ClassPath parse(String text) {
    List<Path> entries = new ArrayList<>();
    for (String entry : text.split(File.pathSeparator, -1)) {
      Path path = Path.of(entry).toAbsolutePath();
      if (path.endsWith("*")) {
        entries.addAll(jarsIn(path.resolveSibling("")));
      } else {
        entries.add(path);
      }
    }
    return new ClassPath(List.copyOf(entries));
  }

  /**
   * Returns the API, the transports and what they need: all that this JVM has but the tools, with
   * one of the two MPI APIs.
   */
  public static ClassPath library(MpiApi api) {

    String own = System.getProperty("jdk.module.path", System.getProperty("java.class.path"));
    List<Path> tools = tools().entries;
    List<Path> entries = new ArrayList<>();
    for (Path entry : parse(own).entries) {
      Matcher mpi = MPI_API.matcher(entry.toString());
      if (mpi.matches() && mpi.group(1).equals("mpj") != (api == MpiApi.MPJ)) {
        continue;
      }
      // Only the commands use Gson, and a program may have its own.
      if (!tools.contains(real(entry))
          && !String.valueOf(entry.getFileName()).startsWith("gson-")) {
        entries.add(entry);
      }
    }

    return new ClassPath(List.copyOf(entries));
  }

  /** Returns what a rank needs besides the library to run a class of the tools. */
  public static ClassPath tools() {
    return of(sourceOf(ClassPath.class), sourceOf(CommandLine.class));
  }

  /** Returns the tools without what they need, which might clash with a program's own. */
  static ClassPath toolsJar() {
    return of(sourceOf(ClassPath.class));
  }

  /** Returns this class path followed by another. */
  public ClassPath plus(ClassPath other) {
    List<Path> both = new ArrayList<>(entries);
    both.addAll(other.entries);
    return new ClassPath(List.copyOf(both));
  }

  /** Returns whether the class is here, or in what a jar's {@code Class-Path} adds. */
  boolean hasClass(String name) throws IOException {
    try (URLClassLoader loader = loader()) {
      return loader.findResource(name.replace('.', '/') + ".class") != null;
    }
  }

  /** Returns a loader for finding files, which the caller closes. */
  URLClassLoader loader() throws IOException {
    URL[] urls = new URL[entries.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = entries.get(i).toUri().toURL();
    }
    return new URLClassLoader(urls, null);
  }

  /** Returns the value for {@code java -cp}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(File.pathSeparator);
    for (Path entry : entries) {
      text.add(entry.toString());
    }
    return text.toString();
  }

  private static List<Path> jarsIn(Path folder) {
    List<Path> jars = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{jar,JAR}")) {
        files.forEach(jars::add);
      } catch (IOException e) {
        throw new LaunchException("cannot list the jars in " + folder, e);
      }
    }
    jars.sort(null);
    return jars;
  }

  private static Path sourceOf(Class<?> type) {
    try {
      return real(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    } catch (URISyntaxException e) {
      throw new LaunchException("cannot tell where " + type.getName() + " was loaded from", e);
    }
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException _) {
      return path; // A class path may name what does not exist.
    }
  }
}
