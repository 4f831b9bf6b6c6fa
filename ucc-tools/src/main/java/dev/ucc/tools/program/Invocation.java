package dev.ucc.tools.program;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the user asks every rank to run.
 *
 * @param program a source file, a jar, a main class or a command
 * @param classPath the user's own; empty if none was given
 * @param environmentChanges how a rank's variables differ from this process's; empty means unset
 * @param folder the absolute path of the folder in which ranks start, if not the current one
 */
public record Invocation(
    String program,
    List<String> arguments,
    ClassPath classPath,
    List<String> jvmOptions,
    Map<String, Optional<String>> environmentChanges,
    Optional<Path> folder) {
  private static final String SAVED_PREFIX = "UCCRUN_SAVED_";

  /** Returns the changes that bring back the variables which the scripts set aside for this JVM. */
  public static Map<String, Optional<String>> restoredVariables() {
    Map<String, Optional<String>> changes = new HashMap<>();
    for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
      if (variable.getKey().startsWith(SAVED_PREFIX)) {
        changes.put(variable.getKey(), Optional.empty());
        // An empty one was not set.
        changes.put(
            variable.getKey().substring(SAVED_PREFIX.length()),
            Optional.of(variable.getValue()).filter(value -> !value.isEmpty()));
      }
    }
    return changes;
  }

  /** Returns the absolute path of what ranks mean by a path. */
  public Path resolve(Path path) {
    return folder.orElse(Path.of("")).resolve(path).toAbsolutePath();
  }

  /** Returns the value that ranks see of a variable. */
  public Optional<String> variable(String name) {
    return environmentChanges.getOrDefault(name, Optional.ofNullable(System.getenv(name)));
  }

  /** Returns the value that ranks see of a system property, if a {@code -J} option sets it. */
  public Optional<String> property(String name) {
    return Optional.ofNullable(properties().get(name));
  }

  /** Returns the system properties that {@code -J} options set. */
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    for (String option : jvmOptions) {
      int equals = option.indexOf('=');
      if (option.startsWith("-D") && equals > 0) {
        properties.put(option.substring(2, equals), option.substring(equals + 1));
      }
    }
    return properties;
  }

  /** Returns this invocation with more JVM options, which its own override. */
  Invocation afterJvmOptions(List<String> options) {
    List<String> all = new ArrayList<>(options);
    all.addAll(jvmOptions);
    return new Invocation(program, arguments, classPath, all, environmentChanges, folder);
  }

  /** Makes a copy of this process's environment into a rank's. Other variables keep their bytes. */
  public void applyTo(Map<String, String> environment) {
    environmentChanges.forEach(
        (name, value) -> environment.compute(name, (_, _) -> value.orElse(null)));
  }
}
