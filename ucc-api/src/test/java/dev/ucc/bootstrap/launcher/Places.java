package dev.ucc.bootstrap.launcher;

import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.config.Sources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes up a process, from variables written as {@code A=1 B=2}. */
final class Places {
  private Places() {}

  /**
   * Takes a line of descent such as {@code slurmstepd > mpirun A=1 > java B=2}. Each process
   * inherits the variables of the one before it.
   */
  static LauncherDetection of(String descent) {
    Map<String, String> environment = new HashMap<>();
    List<Ancestor> ancestors = new ArrayList<>();
    for (String process : descent.split(">", -1)) {
      String[] words = process.strip().split(" +", -1);
      for (String word : words) {
        String[] parts = word.split("=", 2);
        if (parts.length == 2) {
          environment.put(parts[0], parts[1]);
        }
      }
      ancestors.addFirst(
          new Ancestor(ancestors.size(), words[0], List.of(words), Map.copyOf(environment)));
    }
    ancestors.removeFirst();
    return new LauncherDetection(
        Configuration.load(new Sources(Map.of(), Map.of(), environment), CoreSettings.ALL),
        new ProcessEnvironment(environment, ancestors));
  }
}
