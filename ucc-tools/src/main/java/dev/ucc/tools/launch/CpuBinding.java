package dev.ucc.tools.launch;

import static dev.ucc.tools.program.LaunchException.MISUSE;

import dev.ucc.tools.program.Executables;
import dev.ucc.tools.program.LaunchException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** The CPUs of each rank on this host. Other jobs prefer other CPUs until this is closed. */
public final class CpuBinding implements AutoCloseable {
  private final Topology topology;
  private final int localRanks;
  private final String taskset;
  private final CpuClaims claims;

  /** The slots in the order in which ranks take them, round after round; none if unbound. */
  private final List<BitSet> order = new ArrayList<>();

  CpuBinding(
      Topology topology, List<BitSet> slots, int localRanks, String taskset, CpuClaims claims) {
    this.topology = topology;
    this.localRanks = localRanks;
    this.taskset = taskset;
    this.claims = claims;
    if (slots.isEmpty()) {
      return;
    }
    // Whole rounds load all slots alike. Even then the first rank often works alone for a while.
    BitSet claimed = claims.claim(slots, Math.max(1, localRanks % slots.size()));
    List<BitSet> others = new ArrayList<>();
    for (int i = 0; i < slots.size(); i++) {
      int slot = (claimed.nextSetBit(0) + i) % slots.size();
      (claimed.get(slot) ? order : others).add(slots.get(slot));
    }
    order.addAll(others);
  }

  /** Binds the ranks of this host as asked. */
  public static CpuBinding of(Binding binding, int localRanks) {
    Topology topology = Topology.ofThisProcess();
    Optional<Path> taskset = Executables.find("taskset");
    List<BitSet> slots = CpuSlots.of(topology, binding, localRanks);
    if (binding.unit() == Binding.Unit.SHARE) {
      // Under a quota the CPUs belong to many jobs.
      boolean quota = topology.cpus().size() > Runtime.getRuntime().availableProcessors();
      slots = quota || taskset.isEmpty() ? List.of() : slots;
    } else if (!slots.isEmpty() && taskset.isEmpty()) {
      throw new LaunchException(MISUSE, "binding ranks needs Linux's taskset on the PATH");
    }
    return new CpuBinding(
        topology,
        slots,
        localRanks,
        taskset.map(Path::toString).orElse(""),
        new CpuClaims(CpuClaims.SHARED_FILE));
  }

  /** Returns a rank's CPUs, such as {@code 0,4}, or an empty text if it is not bound. */
  public String cpus(int localRank) {
    StringJoiner list = new StringJoiner(",");
    BitSet slot = order.isEmpty() ? new BitSet() : order.get(localRank % order.size());
    for (int cpu = slot.nextSetBit(0); cpu >= 0; cpu = slot.nextSetBit(cpu + 1)) {
      list.add(Integer.toString(cpu));
    }
    return list.toString();
  }

  /** Returns the words to put before a rank's command. */
  List<String> prefix(int localRank) {
    return order.isEmpty() ? List.of() : List.of(taskset, "-c", cpus(localRank));
  }

  /** Returns how many cores a rank can keep busy without taking any from another. */
  int coreShare(int localRank) {
    int usable = Math.min(topology.cores().size(), Runtime.getRuntime().availableProcessors());
    int share = usable / localRanks;
    if (!order.isEmpty()) {
      int own = 0;
      for (BitSet core : topology.cores()) {
        own += core.intersects(order.get(localRank % order.size())) ? 1 : 0;
      }
      share = Math.min(share, own);
    }
    return Math.max(1, share);
  }

  @Override
  public void close() {
    claims.close();
  }
}
