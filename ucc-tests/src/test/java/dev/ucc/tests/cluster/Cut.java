package dev.ucc.tests.cluster;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes the file up-RANK, waits for the file go, and ends with a broadcast from rank 1. */
final class Cut {
  private Cut() {}

  static void main() throws Exception {
    int[] value = new int[1];
    try (Context context = Ucc.init()) {
      Team world = context.world();
      world.barrier();
      Files.createFile(Path.of("up-" + world.rank()));
      while (!Files.exists(Path.of("go"))) {
        Thread.sleep(10);
      }
      value[0] = 7 * world.rank();
      world.broadcast(Buffer.of(value), 1);
    }
    IO.println("has " + value[0]);
  }
}
