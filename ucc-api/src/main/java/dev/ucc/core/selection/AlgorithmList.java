package dev.ucc.core.selection;

import dev.ucc.CollectiveKind;
import dev.ucc.spi.TlAlgorithm;
import java.util.ArrayList;
import java.util.List;

/** One transport's algorithms, in the order of preference, which also gives them their numbers. */
final class AlgorithmList {
  private final List<TlAlgorithm> all = new ArrayList<>();

  AlgorithmList(List<? extends TlAlgorithm> own, List<? extends TlAlgorithm> shared) {
    all.addAll(own);
    all.addAll(shared);
  }

  List<TlAlgorithm> of(CollectiveKind kind) {
    List<TlAlgorithm> found = new ArrayList<>();
    for (TlAlgorithm algorithm : all) {
      if (algorithm.kind().equals(kind)) {
        found.add(algorithm);
      }
    }
    return found;
  }

  /** Returns names that all differ: a shared algorithm's gets a prefix if the transport has it. */
  List<String> names(CollectiveKind kind) {
    List<String> names = new ArrayList<>();
    for (TlAlgorithm algorithm : of(kind)) {
      String name = algorithm.name();
      while (indexOf(names, name) >= 0) {
        name = "shared_".concat(name);
      }
      names.add(name);
    }
    return names;
  }

  /** Returns the number of the algorithm of that name, or -1. Hyphens equal underscores. */
  int indexOf(CollectiveKind kind, String name) {
    return indexOf(names(kind), name);
  }

  private static int indexOf(List<String> names, String name) {
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).replace('-', '_').equalsIgnoreCase(name.replace('-', '_'))) {
        return i;
      }
    }
    return -1;
  }
}
