package dev.ucc.bootstrap.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A process above this one, as far as {@code /proc} shows it.
 *
 * @param name the kernel's name for it, of at most 15 characters
 * @param environment the one that it started with; empty if it is another user's
 */
record Ancestor(long pid, String name, List<String> arguments, Map<String, String> environment) {
  /** Returns this process's ancestors, its parent first. */
  static List<Ancestor> ofThisProcess() {
    List<Ancestor> all = new ArrayList<>();
    Optional<ProcessHandle> next = ProcessHandle.current().parent();
    for (; next.isPresent(); next = next.get().parent()) {
      all.add(of(next.get().pid()));
    }
    return all;
  }

  /**
   * Returns an ancestor that has an open context, and from which this process has inherited the
   * values of these variables.
   */
  static OptionalLong withOpenContext(Map<String, String> own, List<String> variables) {
    Optional<ProcessHandle> next = ProcessHandle.current().parent();
    for (; next.isPresent(); next = next.get().parent()) {
      long pid = next.get().pid();
      String environment = "\0".concat(read(pid, "environ"));
      for (String name : variables) {
        String value = own.get(name);
        String start = "\0".concat(name).concat("=");
        if (value == null
            ? environment.contains(start)
            : !environment.contains(start.concat(value).concat("\0"))) {
          return OptionalLong.empty();
        }
      }
      if (hasProgressThread(pid)) {
        return OptionalLong.of(pid);
      }
    }
    return OptionalLong.empty();
  }

  /** The JVM gives the kernel the start of each thread's name. */
  private static boolean hasProgressThread(long pid) {
    String[] threads = Path.of("/proc", Long.toString(pid), "task").toFile().list();
    for (int i = 0; threads != null && i < threads.length; i++) {
      if (read(pid, String.join("/", "task", threads[i], "comm")).startsWith("ucc-pro")) {
        return true;
      }
    }
    return false;
  }

  private static Ancestor of(long pid) {
    Map<String, String> environment = new HashMap<>();
    for (String entry : read(pid, "environ").split("\0", -1)) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        environment.put(entry.substring(0, equals), entry.substring(equals + 1));
      }
    }
    List<String> arguments = List.of(read(pid, "cmdline").split("\0", -1));
    return new Ancestor(pid, read(pid, "comm").strip(), arguments, environment);
  }

  /** Returns the argument after an option, or nothing. */
  String option(String option) {
    int index = arguments.indexOf(option);
    return index < 0 || index + 1 == arguments.size() ? "" : arguments.get(index + 1);
  }

  private static String read(long pid, String file) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc", Long.toString(pid), file)), UTF_8);
    } catch (IOException _) {
      return "";
    }
  }
}
