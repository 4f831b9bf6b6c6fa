package dev.ucc.tests.cluster;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.Ucc;

/** Rank 0 outlives the other rank of its host, and then prints. */
final class Saver {
  private Saver() {}

  static void main() throws Exception {
    long[] pids = new long[4];
    int rank;
    try (Context context = Ucc.init()) {
      rank = context.world().rank();
      context
          .world()
          .allgather(Buffer.of(new long[] {ProcessHandle.current().pid()}), Buffer.of(pids));
    }
    if (rank == 0) {
      while (isRunning(pids[1])) {
        Thread.sleep(20);
      }
      Thread.sleep(500); // The time in which the launcher would kill this rank.
      IO.println("saved");
    }
  }

  /** The launcher reaps a host's ranks only at the end, and a zombie has no command. */
  private static boolean isRunning(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }
}
