package dev.ucc.tools.launch;

import static dev.ucc.tools.program.LaunchException.MISUSE;

import dev.ucc.tools.program.LaunchException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Cuts a host's CPUs into slots, each for one rank, or for several if there are too few.
 *
 * <p>Unless told otherwise, ranks that can each have cores of their own get them: left free, two
 * often end up taking turns on one while the compiler or the collector has the others. More ranks
 * than cores are bound if each core gets as many, since the scheduler does not keep threads that
 * yield spread evenly.
 */
final class CpuSlots {
  private CpuSlots() {}

  /** Returns the slots, or none if the ranks stay unbound. */
  static List<BitSet> of(Topology topology, Binding binding, int ranks) {
    int count = binding.count();
    int cores = topology.cores().size();
    int cpus = topology.cpus().size();
    int most = binding.unit() == Binding.Unit.CORE ? cores : cpus;
    if (count > most) {
      throw new LaunchException(
          MISUSE,
          "--cpus-per-rank is %d, but the job may use only %d %s"
              .formatted(count, most, most == cpus ? "CPUs" : "cores"));
    }
    return switch (binding.unit()) {
      case NONE -> List.of();
      case SHARE -> ranks == 1 ? List.of() : evenShares(topology, ranks);
      case CORE -> ofCores(topology, count, ranks);
      case CPU -> {
        if ((long) count * ranks <= cores) {
          yield ofCores(topology.firstCpus(), count, ranks);
        }
        yield count == 1 ? topology.cpusAcrossCores() : wrapping(topology.cpus(), count, ranks);
      }
    };
  }

  private static List<BitSet> evenShares(Topology topology, int ranks) {
    List<BitSet> cores = topology.cores();
    if (ranks > cores.size()) {
      List<BitSet> cpus = topology.cpusAcrossCores();
      if (ranks % cpus.size() == 0) {
        return cpus;
      }
      return ranks % cores.size() == 0 ? cores : List.of();
    }
    // A share that lies within a node is worth a few idle cores, but no share is worth many.
    int most = cores.size() / ranks;
    int least = Math.ceilDiv(cores.size() - cores.size() / 4, ranks);
    for (int share = most; share >= least; share--) {
      List<BitSet> slots = withinNodes(topology, share);
      if (slots.size() >= ranks) {
        return slots;
      }
    }
    return most >= least ? cut(cores, most) : List.of();
  }

  private static List<BitSet> ofCores(Topology topology, int count, int ranks) {
    List<BitSet> slots = withinNodes(topology, count);
    return slots.size() >= ranks ? slots : wrapping(topology.cores(), count, ranks);
  }

  private static List<BitSet> withinNodes(Topology topology, int count) {
    List<BitSet> slots = new ArrayList<>();
    for (List<BitSet> node : topology.nodes()) {
      slots.addAll(cut(node, count));
    }
    return slots;
  }

  /**
   * As {@link #cut}, but if the ranks need more, goes on from the start so that no unit is idle.
   */
  private static List<BitSet> wrapping(List<BitSet> units, int count, int ranks) {
    List<BitSet> rounds = new ArrayList<>(units);
    while (rounds.size() / count < ranks && rounds.size() % count != 0) {
      rounds.addAll(units);
    }
    return cut(rounds, count);
  }

  private static List<BitSet> cut(List<BitSet> units, int count) {
    List<BitSet> slots = new ArrayList<>();
    for (int start = 0; start + count <= units.size(); start += count) {
      BitSet slot = new BitSet();
      for (BitSet unit : units.subList(start, start + count)) {
        slot.or(unit);
      }
      slots.add(slot);
    }
    return slots;
  }
}
