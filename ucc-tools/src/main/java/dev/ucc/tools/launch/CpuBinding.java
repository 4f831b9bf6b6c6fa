package dev.ucc.tools.launch;

import static dev.ucc.tools.program.LaunchException.MISUSE;

import dev.ucc.bootstrap.Machine;
import dev.ucc.tools.program.Executables;
import dev.ucc.tools.program.LaunchException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Deals out the CPUs that this process may use, in order, starting again when they run out. */
record CpuBinding(Path taskset, List<Integer> cpus, int cpusPerRank) {
  /**
   * Returns the binding of a host's ranks, if they have one. Unless told otherwise, ranks that can
   * each have CPUs of their own get them: left free, two often end up taking turns on one while the
   * compiler or the collector has the others. More ranks than CPUs are bound if each CPU gets as
   * many, since the scheduler does not keep threads that yield spread evenly.
   */
  static @Nullable CpuBinding of(OptionalInt cpusPerRank, int localRanks) {
    boolean asked = cpusPerRank.isPresent();
    if (asked ? cpusPerRank.getAsInt() == Job.ALL_CPUS : localRanks == 1) {
      return null;
    }
    Optional<Path> taskset = Executables.find("taskset");
    if (taskset.isEmpty() && asked) {
      throw new LaunchException(MISUSE, "--cpus-per-rank needs Linux's taskset on the PATH");
    } else if (taskset.isEmpty()) {
      return null;
    }
    List<Integer> cpus = Machine.allowedCores().stream().boxed().toList();
    int share = cpusPerRank.orElse(Math.max(1, cpus.size() / localRanks));
    if (share > cpus.size()) {
      throw new LaunchException(
          MISUSE,
          "--cpus-per-rank is %d, but the job may use only %d CPUs".formatted(share, cpus.size()));
    }
    // Under a quota the CPUs belong to many jobs; and few should be left over, to lie idle.
    boolean even =
        localRanks > cpus.size()
            ? localRanks % cpus.size() == 0
            : cpus.size() % localRanks <= cpus.size() / 4;
    boolean fits = even && cpus.size() <= Runtime.getRuntime().availableProcessors();
    return asked || fits ? new CpuBinding(taskset.get(), cpus, share) : null;
  }

  /** Returns the words to put before a rank's command. */
  List<String> prefix(int localRank) {
    String share =
        IntStream.range(0, cpusPerRank)
            .mapToObj(i -> cpus.get((localRank * cpusPerRank + i) % cpus.size()).toString())
            .collect(Collectors.joining(","));
    return List.of(taskset.toString(), "-c", share);
  }
}
