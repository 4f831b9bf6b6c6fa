package dev.ucc.tools.program;

import static dev.ucc.tools.program.LaunchException.MISUSE;
import static dev.ucc.tools.program.LaunchException.NOT_FOUND;
import static dev.ucc.tools.program.LaunchException.NOT_RUNNABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Tells a source file, a jar, a main class and a command apart, in that order. */
final class ProgramFinder {
  private final Invocation invocation;
  private final String name;

  ProgramFinder(Invocation invocation) {
    this.invocation = invocation;
    this.name = invocation.program();
  }

  Program find() throws IOException {
    if (name.endsWith(".java")) {
      return source();
    }
    if (name.endsWith(".jar")) {
      return jar();
    }
    ClassPath classPath = classPathOr(ClassPath.parse(""));
    if (!name.contains("/") && classPath.hasClass(name)) {
      return mainClass(name, classPath, invocation);
    }
    return command("is neither a command on the PATH nor a class in " + classPath);
  }

  boolean mayBeCommand() {
    return !name.endsWith(".java") && !name.endsWith(".jar") && !hasJavaOptions();
  }

  /** Finds a command. A relative path starts in the ranks' folder, as it does for mpirun. */
  Program command(String whyNot) {
    if (name.contains("/")) {
      Path file = Path.of(name);
      return command(existing(invocation.folder().isEmpty() ? file : invocation.resolve(file)));
    }
    Optional<Path> file =
        Executables.find(name, invocation.variable("PATH").orElse("/usr/bin:/bin"));
    if (file.isPresent()) {
      return command(file.get());
    }
    String hint = Files.isRegularFile(Path.of(name)) ? "; for the file here, write ./" + name : "";
    throw new LaunchException(NOT_FOUND, "'" + name + "' " + whyNot + hint);
  }

  private static Program mainClass(String name, ClassPath classPath, Invocation given)
      throws IOException {
    Optional<MpiApi> api =
        MpiApi.of(given).isPresent() ? Optional.empty() : MpiApi.usedBy(name, classPath);
    return new Program.MainClass(
        name,
        classPath,
        api.isEmpty() ? given : given.afterJvmOptions(List.of(api.get().option())));
  }

  /** Compiles with the likelier MPI API and then with the other, and reports the fewer errors. */
  private Program source() throws IOException {
    String text = new String(Files.readAllBytes(existingFile()), UTF_8);
    Optional<MpiApi> named = MpiApi.of(invocation);
    MpiApi first = named.orElse(MpiApi.likelyFor(text));
    try {
      return source(first);
    } catch (CompileException one) {
      if (named.isPresent()) {
        throw one.report();
      }
      try {
        return source(first.other());
      } catch (CompileException other) {
        throw (other.errors < one.errors ? other : one).report();
      }
    }
  }

  private Program source(MpiApi api) throws IOException {
    ClassPath classPath = classPathOr(ClassPath.EMPTY);
    SourceFile source =
        SourceFile.read(
            existingFile(), ClassPath.library(api).plus(classPath), invocation.jvmOptions());
    SourceCache cache = SourceCache.forUser();
    Optional<CompiledSource> cached = cache.find(source);
    CompiledSource compiled = cached.isPresent() ? cached.get() : SourceCompiler.compile(source);
    if (cached.isEmpty()) {
      cache.store(source, compiled);
    }
    List<String> options = new ArrayList<>();
    if (compiled.loadsByName()) {
      options.add("-D" + RankMain.SOURCES + "=" + compiled.root());
    }
    if (api == MpiApi.MPJ || MpiApi.isUsedIn(compiled.jar())) {
      options.add(api.option());
    }
    return new Program.Source(compiled, classPath, invocation.afterJvmOptions(options));
  }

  /** Does what {@code java -jar} would, which cannot be used since it ignores the class path. */
  private Program jar() throws IOException {
    Path file = existingFile().toAbsolutePath();
    Attributes attributes;
    try (JarFile jar = new JarFile(file.toFile())) {
      Manifest manifest = jar.getManifest();
      attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
    }
    String mainClass = attributes.getValue(Attributes.Name.MAIN_CLASS);
    if (mainClass == null) {
      throw new LaunchException(
          NOT_RUNNABLE,
          "%s has no Main-Class in its manifest; name the class, as in: -cp %s com.example.Main"
              .formatted(name, name));
    }
    List<String> options = new ArrayList<>();
    for (String attribute : List.of("Add-Exports", "Add-Opens")) {
      String packages = attributes.getValue(attribute);
      if (packages != null && !packages.isBlank()) {
        for (String target : packages.strip().split(" +", -1)) {
          options.add("--" + attribute.toLowerCase(Locale.ROOT) + "=" + target + "=ALL-UNNAMED");
        }
      }
    }
    return mainClass(
        mainClass.strip(),
        ClassPath.of(file).plus(invocation.classPath()),
        invocation.afterJvmOptions(options));
  }

  private Program command(Path file) {
    if (!Executables.isExecutable(file)) {
      throw new LaunchException(NOT_RUNNABLE, name + " is not executable");
    }
    if (hasJavaOptions()) {
      throw new LaunchException(
          MISUSE,
          "-cp and -J are for a .java file, a .jar or a main class, but '%s' is the command %s"
              .formatted(name, file));
    }
    return new Program.Command(file);
  }

  private boolean hasJavaOptions() {
    return !invocation.jvmOptions().isEmpty() || !invocation.classPath().entries().isEmpty();
  }

  private Path existingFile() {
    return existing(Path.of(name));
  }

  private static Path existing(Path file) {
    if (!Files.exists(file)) {
      throw new LaunchException(NOT_FOUND, file + ": no such file");
    }
    return file;
  }

  /** Returns the {@code -cp} option, else the {@code CLASSPATH} variable, else the fallback. */
  private ClassPath classPathOr(ClassPath fallback) {
    return invocation.classPath().entries().isEmpty()
        ? invocation.variable("CLASSPATH").map(ClassPath::parse).orElse(fallback)
        : invocation.classPath();
  }
}
