package dev.ucc.tools.program;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** Finds commands as a shell does. */
public final class Executables {
  private Executables() {}

  /** Looks for a command on this process's {@code PATH}. */
  public static Optional<Path> find(String name) {
    return find(name, Objects.requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin"));
  }

  static Optional<Path> find(String name, String searchPath) {
    for (String folder : searchPath.split(File.pathSeparator, -1)) {
      Path file = Path.of(folder).resolve(name).toAbsolutePath();
      if (isExecutable(file)) {
        return Optional.of(file);
      }
    }
    return Optional.empty();
  }

  static boolean isExecutable(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }
}
