package dev.ucc.tests.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Sends words that a capture can be searched for: to the store, as its host's name, and from rank 1
 * in a long broadcast. It makes the file up-RANK, and waits for the file go before the broadcast.
 */
final class Marked {
  private Marked() {}

  static void main() throws Exception {
    byte[] expected = "GRADIENT".repeat(20_000).getBytes(US_ASCII);
    Ucc.Builder job = Ucc.builder().set("UCC_HOST_ID", "HOSTNAME" + System.getenv("UCC_RANK"));
    try (Context context = job.build()) {
      Team world = context.world();
      world.barrier();
      Files.writeString(Path.of("up-" + world.rank()), "");
      while (!Files.exists(Path.of("go"))) {
        Thread.sleep(10);
      }
      byte[] data = world.rank() == 1 ? expected : new byte[expected.length];
      world.broadcast(Buffer.of(data), 1);
      IO.println(Arrays.equals(data, expected) ? "right" : "wrong");
      world.barrier();
    }
  }
}
