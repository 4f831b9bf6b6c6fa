package dev.ucc.tools.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * A source file to compile. The text is read once, so the cache's key and the classes agree even if
 * the file is saved meanwhile.
 *
 * @param path the file, as the user wrote it
 * @param options for javac
 */
record SourceFile(Path path, String text, List<String> options) {
  /** The options that mean the same to the compiler as to the JVM. Each takes a value. */
  private static final Set<String> SHARED_OPTIONS =
      Set.of("--add-modules", "--add-exports", "--module-path", "-p");

  static SourceFile read(Path path, ClassPath classPath, List<String> jvmOptions)
      throws IOException {
    List<String> options =
        new ArrayList<>(
            List.of(
                "-g", "-proc:none", "-Xprefer:source", "-Xdiags:verbose", "-encoding", "UTF-8"));
    options.add("--class-path=" + classPath);
    List<String> all = new ArrayList<>(RankJvm.FAST_PATH_FLAGS);
    all.addAll(jvmOptions);
    for (Iterator<String> rest = all.iterator(); rest.hasNext(); ) {
      String option = rest.next();
      int equals = option.indexOf('=');
      if (option.equals("--enable-preview")) {
        options.addAll(List.of(option, "--source=" + Runtime.version().feature()));
      } else if (equals > 0 && SHARED_OPTIONS.contains(option.substring(0, equals))) {
        options.add(option);
      } else if (SHARED_OPTIONS.contains(option) && rest.hasNext()) {
        options.addAll(List.of(option, rest.next()));
      }
    }
    return new SourceFile(path, new String(Files.readAllBytes(path), UTF_8), List.copyOf(options));
  }

  Path absolutePath() {
    return path.toAbsolutePath();
  }
}
