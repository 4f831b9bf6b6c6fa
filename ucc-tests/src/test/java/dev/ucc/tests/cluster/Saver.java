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
      ProcessHandle.of(pids[1]).ifPresent(neighbour -> neighbour.onExit().join());
      Thread.sleep(500); // The time in which the launcher would kill this rank.
      IO.println("saved");
    }
  }
}
