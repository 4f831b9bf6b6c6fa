package dev.ucc.tools.launch;

import static dev.ucc.tools.program.LaunchException.MISUSE;

import dev.ucc.tools.program.Executables;
import dev.ucc.tools.program.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Deals out the CPUs that this process may use, in order, starting again when they run out. */
record CpuBinding(Path taskset, List<Integer> cpus, int cpusPerRank) {
  private static final String ALLOWED = "Cpus_allowed_list:";

  static CpuBinding of(int cpusPerRank) throws IOException {
    Optional<Path> taskset = Executables.find("taskset");
    if (taskset.isEmpty()) {
      throw new LaunchException(MISUSE, "--cpus-per-rank needs Linux's taskset on the PATH");
    }
    List<Integer> cpus = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
      if (line.startsWith(ALLOWED)) {
        cpus.addAll(parse(line.substring(ALLOWED.length()).strip()));
      }
    }
    if (cpusPerRank > cpus.size()) {
      throw new LaunchException(
          MISUSE,
          "--cpus-per-rank is %d, but the job may use only %d CPUs"
              .formatted(cpusPerRank, cpus.size()));
    }
    return new CpuBinding(taskset.get(), cpus, cpusPerRank);
  }

  /** Reads a list in the kernel's form, such as {@code 0-3,8}. */
  static List<Integer> parse(String list) {
    List<Integer> cpus = new ArrayList<>();
    for (String range : list.split(",", -1)) {
      String[] ends = range.split("-", -1);
      IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
          .forEach(cpus::add);
    }
    return cpus;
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
