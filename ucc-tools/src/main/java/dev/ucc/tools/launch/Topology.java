package dev.ucc.tools.launch;

import dev.ucc.bootstrap.Machine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The CPUs that this process may use, as Linux groups them.
 *
 * @param nodes the cores of each NUMA node that has any; a core is the set of its CPUs
 */
record Topology(List<List<BitSet>> nodes) {
  static Topology ofThisProcess() {
    return read(Path.of("/sys/devices/system"), Machine.allowedCores());
  }

  /** What the folder does not tell counts as one node, and as cores of one CPU each. */
  static Topology read(Path system, BitSet allowed) {
    BitSet left = (BitSet) allowed.clone();
    List<BitSet> nodeCpus = new ArrayList<>();
    File[] folders = system.resolve("node").toFile().listFiles();
    for (int i = 0; folders != null && i < folders.length; i++) {
      if (folders[i].getName().startsWith("node")) {
        nodeCpus.add(cpus(folders[i].toPath().resolve("cpulist")));
      }
    }
    nodeCpus.sort((one, other) -> Integer.compare(one.nextSetBit(0), other.nextSetBit(0)));
    nodeCpus.add(allowed);
    List<List<BitSet>> nodes = new ArrayList<>();
    for (BitSet node : nodeCpus) {
      List<BitSet> cores = new ArrayList<>();
      for (int cpu = node.nextSetBit(0); cpu >= 0; cpu = node.nextSetBit(cpu + 1)) {
        if (left.get(cpu)) {
          BitSet core = cpus(system.resolve("cpu/cpu" + cpu + "/topology/thread_siblings_list"));
          core.set(cpu);
          core.and(left);
          left.andNot(core);
          cores.add(core);
        }
      }
      if (!cores.isEmpty()) {
        nodes.add(cores);
      }
    }
    return new Topology(nodes);
  }

  private static BitSet cpus(Path file) {
    try {
      String list = Files.readString(file);
      return list.isBlank() ? new BitSet() : Machine.parseCores(list);
    } catch (IOException _) {
      return new BitSet();
    }
  }

  /** Returns the cores, node after node. */
  List<BitSet> cores() {
    List<BitSet> cores = new ArrayList<>();
    for (List<BitSet> node : nodes) {
      cores.addAll(node);
    }
    return cores;
  }

  /** Returns each CPU by itself, with those of one core side by side. */
  List<BitSet> cpus() {
    List<BitSet> cpus = new ArrayList<>();
    for (BitSet core : cores()) {
      for (int cpu = core.nextSetBit(0); cpu >= 0; cpu = core.nextSetBit(cpu + 1)) {
        cpus.add(only(cpu));
      }
    }
    return cpus;
  }

  /** Returns these nodes with one CPU of each core. */
  Topology firstCpus() {
    List<List<BitSet>> narrowed = new ArrayList<>();
    for (List<BitSet> node : nodes) {
      narrowed.add(node.stream().map(core -> only(core.nextSetBit(0))).toList());
    }
    return new Topology(narrowed);
  }

  /** Returns each CPU by itself: first one of each core, and then the others. */
  List<BitSet> cpusAcrossCores() {
    List<BitSet> order = firstCpus().cores();
    for (BitSet cpu : cpus()) {
      if (!order.contains(cpu)) {
        order.add(cpu);
      }
    }
    return order;
  }

  private static BitSet only(int cpu) {
    BitSet one = new BitSet();
    one.set(cpu);
    return one;
  }
}
