package dev.ucc.bench.compare;

import static dev.ucc.bench.compare.Processes.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Times whole jobs that only start and end, ours and Open MPI's in turn. */
record StartTimes(Path root, Options options, OtherLibraries peers) {
  /** Returns the outcome, in lines. */
  String run() throws IOException, InterruptedException {
    List<String> ours =
        command(
            root.resolve("bin/uccrun"), "-n", options.ranks, root.resolve("bench/ShortJob.java"));
    // Given no cells, the driver only initialises and finalises.
    List<String> theirs = peers.openMpiDriver(options.ranks);
    // A round that is not timed, since it may build and fills the caches.
    Processes.output(ours);
    Processes.output(theirs);
    JobTimes times = new JobTimes();
    for (int round = 0; round < options.rounds; round++) {
      times.run("ours", ours);
      times.run("Open MPI", theirs);
    }
    return times.lines()
        + TextTable.format(
            "a job of %d ranks takes %.2f times as long as Open MPI's\n",
            options.ranks, times.median("ours") / times.median("Open MPI"));
  }
}
