package dev.ucc.tests.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ucc.Buffer;
import dev.ucc.managed.Manager;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * A managed member whose name is its argument. Only the one named "first" starts with a state that
 * a capture can be searched for. It makes the file up-NAME after a step, and ends after one of two.
 */
final class MarkedMember {
  private static final byte[] WEIGHTS = "WEIGHTS".repeat(1000).getBytes(US_ASCII);
  private static byte[] state;

  private MarkedMember() {}

  static void main(String[] name) throws Exception {
    state = name[0].equals("first") ? WEIGHTS : new byte[0];
    Manager.Builder builder =
        Manager.builder()
            .name(name[0])
            .expectedMembers(1)
            .state(out -> out.write(state), in -> state = in.readAllBytes());
    try (Manager manager = builder.build()) {
      for (boolean done = false; !done; Thread.sleep(10)) {
        manager.startQuorum();
        manager.allreduce(Buffer.of(new float[1])).await();
        done = manager.shouldCommit() && manager.members() == 2;
        Files.writeString(Path.of("up-" + name[0]), "");
      }
    }
    System.exit(Arrays.equals(state, WEIGHTS) ? 0 : 1);
  }
}
