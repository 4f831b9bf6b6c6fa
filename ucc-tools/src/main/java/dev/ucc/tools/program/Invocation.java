package dev.ucc.tools.program;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the user asks every rank to run.
 *
 * @param program a source file, a jar, a main class or a command
 * @param classPath the user's own; empty if none was given
 * @param environmentChanges how a rank's variables differ from this process's; empty means unset
 */
public record Invocation(
    String program,
    List<String> arguments,
    ClassPath classPath,
    List<String> jvmOptions,
    Map<String, Optional<String>> environmentChanges) {

  /** Returns the value that ranks see of a variable. */
  public Optional<String> variable(String name) {
    return environmentChanges.getOrDefault(name, Optional.ofNullable(System.getenv(name)));
  }

  /** Returns the value that ranks see of a system property, if a {@code -J} option sets it. */
  public Optional<String> property(String name) {
    String prefix = "-D" + name + "=";
    for (String option : jvmOptions.reversed()) {
      if (option.startsWith(prefix)) {
        return Optional.of(option.substring(prefix.length()));
      }
    }
    return Optional.empty();
  }

  /** Returns this invocation with more JVM options, which its own override. */
  Invocation afterJvmOptions(List<String> options) {
    List<String> all = new ArrayList<>(options);
    all.addAll(jvmOptions);
    return new Invocation(program, arguments, classPath, all, environmentChanges);
  }

  /** Makes a copy of this process's environment into a rank's. Other variables keep their bytes. */
  public void applyTo(Map<String, String> environment) {
    environmentChanges.forEach(
        (name, value) -> environment.compute(name, (_, _) -> value.orElse(null)));
  }
}
