package dev.ucc.tools.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuBindingTest {
  /** Nodes are separated by blanks, and cores by slashes. */
  private static final String TWO_NODES = "0,1/2,3/4,5/6,7 8,9/10,11/12,13/14,15";

  @TempDir Path folder;

  private Topology machine(String nodes) throws IOException {
    BitSet all = new BitSet();
    String[] each = nodes.split(" ", -1);
    for (int node = 0; node < each.length; node++) {
      write("node/node" + node + "/cpulist", each[node].replace('/', ','));
      for (String core : each[node].split("/", -1)) {
        for (String cpu : core.split(",", -1)) {
          write("cpu/cpu" + cpu + "/topology/thread_siblings_list", core);
          all.set(Integer.parseInt(cpu));
        }
      }
    }
    write("node/node9/cpulist", ""); // A node of memory alone.
    return Topology.read(folder, all);
  }

  private void write(String file, String line) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), line + "\n");
  }

  private CpuBinding bind(Topology topology, Binding.Unit unit, int count, int ranks)
      throws IOException {
    write("claims", "");
    List<BitSet> slots = CpuSlots.of(topology, new Binding(unit, count), ranks);
    return new CpuBinding(
        topology, slots, ranks, "taskset", new CpuClaims(folder.resolve("claims")));
  }

  private static String show(CpuBinding binding, int ranks) {
    return IntStream.range(0, ranks)
        .mapToObj(binding::cpus)
        .collect(Collectors.joining(" "))
        .strip();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0,1/2,3             | SHARE | 1 | 2 | 0,1 2,3
          0,2/1,3             | SHARE | 1 | 2 | 0,2 1,3
          0,1/2,3             | SHARE | 1 | 4 | 0 2 1 3
          0,1/2,3             | SHARE | 1 | 3 | ''
          0,1/2,3             | SHARE | 1 | 1 | ''
          0/2/4/6 1/3/5/7     | SHARE | 1 | 2 | 0,2,4,6 1,3,5,7
          0/1/2/3/4 5/6/7/8/9 | SHARE | 1 | 4 | 0,1 2,3 5,6 7,8
          0/1 2/3 4/5 6/7     | SHARE | 1 | 2 | 0,1,2,3 4,5,6,7
          0/1/2/3/4/5/6/7     | SHARE | 1 | 5 | ''
          0,1/2,3/4,5         | CPU   | 1 | 2 | 0 2
          0,1/2,3/4,5         | CPU   | 1 | 4 | 0 2 4 1
          0,1/2,3/4,5         | CPU   | 2 | 3 | 0,1 2,3 4,5
          0/1/2               | CPU   | 2 | 3 | 0,1 0,2 1,2
          0,1/2,3             | CORE  | 1 | 3 | 0,1 2,3 0,1
          0/1/2 3/4/5         | CORE  | 2 | 2 | 0,1 3,4
          0,1/2,3             | NONE  | 1 | 2 | ''
          """)
  void ranksGetWholeCoresWithinANode(
      String machine, Binding.Unit unit, int count, int ranks, String expected) throws IOException {
    try (CpuBinding binding = bind(machine(machine), unit, count, ranks)) {
      assertEquals(expected, show(binding, ranks));
    }
  }

  @Test
  void jobsThatRunAtOnceTakeDifferentCores() throws IOException {
    Topology machine = machine(TWO_NODES);
    try (CpuBinding first = bind(machine, Binding.Unit.CORE, 1, 3);
        CpuBinding second = bind(machine, Binding.Unit.CPU, 1, 2);
        CpuBinding third = bind(machine, Binding.Unit.CORE, 1, 4)) {
      assertEquals("0,1 2,3 4,5", show(first, 3));
      assertEquals("6 8", show(second, 2));
      assertEquals("0,1 10,11 12,13 14,15", show(third, 4));
    }
    try (CpuBinding first = bind(machine, Binding.Unit.SHARE, 1, 2);
        CpuBinding second = bind(machine, Binding.Unit.SHARE, 1, 2)) {
      assertEquals("0,1,2,3,4,5,6,7", first.cpus(0));
      assertEquals(first.cpus(1), second.cpus(0));
    }
  }
}
