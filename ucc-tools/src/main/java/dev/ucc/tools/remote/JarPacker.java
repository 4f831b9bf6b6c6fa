package dev.ucc.tools.remote;

import dev.ucc.tools.program.ClassPath;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;

/**
 * Turns class paths into jars for other hosts, each entry once. A folder becomes a jar whose bytes
 * depend on its files' names and contents alone, so that a cache recognises it.
 */
public final class JarPacker {
  private static final int MAX_FOLDER_BYTES = 512 << 20;
  private static final LocalDateTime NO_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final Set<Path> seen = new HashSet<>();

  /** Returns the jar of a compiled source file. */
  public static ShippedFile jar(byte[] bytes) throws IOException {
    return ShippedFile.of("program.jar", bytes);
  }

  /** Returns the entries that exist and are new, each followed by its {@code Class-Path}. */
  public List<ShippedFile> pack(ClassPath classPath) throws IOException {
    List<ShippedFile> parcels = new ArrayList<>();
    for (Path entry : classPath.entries()) {
      if (Files.exists(entry) && seen.add(entry.toRealPath())) {
        if (Files.isDirectory(entry)) {
          parcels.add(ShippedFile.of("classes.jar", zip(entry.toRealPath())));
        } else {
          parcels.add(ShippedFile.of(entry));
          parcels.addAll(pack(manifestClassPath(entry.toRealPath())));
        }
      }
    }
    return parcels;
  }

  private static ClassPath manifestClassPath(Path file) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (JarFile jar = new JarFile(file.toFile(), false)) {
      Manifest manifest = Objects.requireNonNullElseGet(jar.getManifest(), Manifest::new);
      String links = manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      if (links != null && !links.isBlank()) {
        for (String link : links.strip().split("\\s+", -1)) {
          URI target = file.toUri().resolve(link.replaceAll("[\\[\\]{}|^\"<>`\\\\]", "_"));
          if ("file".equals(target.getScheme())) {
            entries.add(Path.of(target.getPath()));
          }
        }
      }
    } catch (ZipException | IllegalArgumentException _) {
      // A JVM passes over what is no jar, too.
    }
    return new ClassPath(entries);
  }

  private static byte[] zip(Path folder) throws IOException {
    // The current folder is the default class path, and may hold anything.
    boolean classesOnly = Path.of("").toRealPath().startsWith(folder);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      List<String> names = new ArrayList<>();
      list(folder, "", classesOnly, new HashSet<>(), names);
      for (String name : names) {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(NO_TIME);
        zip.putNextEntry(entry);
        if (!entry.isDirectory()) {
          if (bytes.size() + Files.size(folder.resolve(name)) > MAX_FOLDER_BYTES) {
            throw new IOException(folder + " holds over 512 MiB; make a jar of it");
          }
          Files.copy(folder.resolve(name), zip);
        }
      }
    }
    return bytes.toByteArray();
  }

  /** Adds the names below a folder in order, following links except in circles. */
  private static void list(
      Path folder, String prefix, boolean classesOnly, Set<Path> above, List<String> names)
      throws IOException {
    File[] files = folder.toFile().listFiles();
    Path real = folder.toRealPath();
    if (files == null || !above.add(real)) {
      return;
    }
    Arrays.sort(files);
    for (File file : files) {
      String name = prefix + file.getName();
      boolean wanted = !file.isHidden() && (!classesOnly || name.startsWith("META-INF"));
      if (file.isFile() && (wanted || name.endsWith(".class"))) {
        names.add(name);
      } else if (file.isDirectory() && (wanted || mayBePackage(file.getName()))) {
        if (wanted) {
          names.add(name + "/");
        }
        list(file.toPath(), name + "/", classesOnly, above, names);
      }
    }
    above.remove(real);
  }

  private static boolean mayBePackage(String name) {
    return name.codePoints().allMatch(Character::isJavaIdentifierPart);
  }
}
