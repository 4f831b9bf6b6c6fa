package dev.ucc.tools;

import dev.ucc.tools.program.ClassPath;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.MpiApi;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The options that shape a rank's process: its class path, variables and JVM options. */
final class JvmOptions {
  private final CommandSpec spec;
  private final OptionSpec classPath =
      OptionSpec.builder("-cp", "-classpath", "--class-path")
          .paramLabel("PATH")
          .type(String.class)
          .description("Your classes and jars, as for java. UCC's own are added.")
          .build();
  private final OptionSpec mpiApi =
      OptionSpec.builder("--mpi")
          .paramLabel("API")
          .type(String.class)
          .description(
              "Give the package mpi as in open-mpi or in mpj (default: the one that is used).")
          .build();
  private final OptionSpec exports =
      repeatable("-x", "NAME[=VALUE]", "Give the ranks an environment variable.");
  private final OptionSpec jvmOptions =
      repeatable("-J", "OPTION", "Give the ranks a JVM option, as in -J-Xmx2g.");

  /** Adds the options to a command, which has yet to parse its arguments. */
  JvmOptions(CommandSpec spec) {
    this.spec = spec;
    spec.addOption(classPath).addOption(mpiApi).addOption(exports).addOption(jvmOptions);
    spec.parser().allowOptionsAsOptionParameters(true);
  }

  /** Returns what a rank runs, with {@code base} before the user's class path. */
  Invocation invocation(
      ClassPath base, String program, List<String> arguments, Optional<Path> folder) {
    String userPath = classPath.getValue();
    List<String> options = new ArrayList<>(values(jvmOptions));
    String api = mpiApi.getValue();
    if (api != null) {
      options.add(MpiApi.named(api).option());
    }
    return new Invocation(
        program,
        arguments,
        userPath == null ? base : base.plus(ClassPath.parse(userPath)),
        options,
        environment(),
        folder);
  }

  /** Returns the names that {@code -x} gives. */
  Set<String> exported() {
    Set<String> names = new HashSet<>();
    for (String export : values(exports)) {
      names.add(export.split("=", 2)[0]);
    }
    return names;
  }

  /** Returns the changes that give ranks the user's environment and the {@code -x} variables. */
  private Map<String, Optional<String>> environment() {
    Map<String, Optional<String>> changes = Invocation.restoredVariables();
    for (String export : values(exports)) {
      int equals = export.indexOf('=');
      if (equals > 0) {
        changes.put(export.substring(0, equals), Optional.of(export.substring(equals + 1)));
      } else if (equals == 0 || export.isEmpty()) {
        throw new ParameterException(
            spec.commandLine(), "-x takes NAME or NAME=VALUE, not '" + export + "'");
      } else if (System.getenv(export) == null && !changes.containsKey(export)) {
        System.err.println(spec.qualifiedName() + ": warning: -x " + export + " is not set here");
      }
    }
    return changes;
  }

  private static OptionSpec repeatable(String name, String label, String description) {
    return OptionSpec.builder(name)
        .paramLabel(label)
        .type(List.class)
        .auxiliaryTypes(String.class)
        .description(description)
        .build();
  }

  private static List<String> values(OptionSpec repeatable) {
    return Objects.requireNonNullElse(repeatable.<List<String>>getValue(), List.of());
  }
}
