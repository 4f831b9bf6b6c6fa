package dev.ucc.bootstrap.launcher;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A process's variables, and the ancestors that they came from. Use it on one thread. */
final class ProcessEnvironment {
  private final Map<String, String> environment;
  private @Nullable List<Ancestor> ancestors;

  /** With null for the ancestors, it reads this process's when they are first needed. */
  ProcessEnvironment(Map<String, String> environment, @Nullable List<Ancestor> ancestors) {
    this.environment = environment;
    this.ancestors = ancestors;
  }

  /** Returns the value of the first of these variables that is set, or nothing. */
  String get(String... names) {
    for (String name : names) {
      String value = environment.getOrDefault(name, "").strip();
      if (!value.isEmpty()) {
        return value;
      }
    }
    return "";
  }

  boolean has(String... names) {
    return !get(names).isEmpty();
  }

  List<Ancestor> ancestors() {
    if (ancestors == null) {
      ancestors = Ancestor.ofThisProcess();
    }
    return ancestors;
  }

  /**
   * Returns through how many ancestors these variables have come unchanged. The ancestor of that
   * index is the one that set them.
   */
  int age(List<String> names) {
    int age = 0;
    for (Ancestor ancestor : ancestors()) {
      for (String name : names) {
        if (!get(name).equals(ancestor.environment().getOrDefault(name, "").strip())) {
          return age;
        }
      }
      age++;
    }
    return age;
  }

  /** Returns the index of the nearest ancestor that is one of a launcher's programs, or -1. */
  int nearest(LauncherKind launcher) {
    for (int index = 0; index < ancestors().size(); index++) {
      if (launcher.programs.contains(ancestors().get(index).name())) {
        return index;
      }
    }
    return -1;
  }
}
