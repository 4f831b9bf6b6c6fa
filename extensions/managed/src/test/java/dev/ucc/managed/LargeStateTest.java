package dev.ucc.managed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.testing.Subprocess;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Heals and saves more than 2 GiB in a JVM whose heap and direct memory are far smaller. */
@Tag("long")
final class LargeStateTest {
  private static final int BLOCK_BYTES = 1_000_000;
  private static final int BLOCKS = 2200;

  @Test
  void statePast2GiBHealsAndIsSavedInBoundedMemory(@TempDir Path folder) throws Exception {
    assumeTrue(Files.getFileStore(folder).getUsableSpace() > 2L * BLOCKS * BLOCK_BYTES);
    List<String> flags = List.of("-Xmx48m", "-Djava.io.tmpdir=" + folder);
    Subprocess.output(
        Subprocess.builder(Subprocess.java(flags, LargeStateTest.class)), Duration.ofMinutes(3));
  }

  static void main() {
    try (ThreadJob job = ThreadJob.running(1)) {
      job.replicas.getFirst().saver =
          out -> {
            ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
            for (int i = 0; i < BLOCKS; i++) {
              out.write(block.putInt(0, i).array());
            }
          };
      ThreadJob.Replica newcomer = job.add();
      newcomer.loader =
          in -> {
            ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
            newcomer.weight = 0;
            for (int i = 0; in.readNBytes(block.array(), 0, BLOCK_BYTES) == BLOCK_BYTES; i++) {
              if (block.getInt(0) != i) {
                throw new IOException("block " + i + " is out of place");
              }
              newcomer.weight = i + 1L;
            }
          };
      job.commitStep();
      assertEquals(BLOCKS, newcomer.weight);

      Manager.Builder alone =
          Manager.builder()
              .state(job.replicas.getFirst().saver, newcomer.loader)
              .checkpoints(Path.of(System.getProperty("java.io.tmpdir"), "checkpoints"), 1);
      try (Manager manager = alone.build()) {
        manager.startQuorum();
        ThreadJob.assertCommits(manager);
      }
      newcomer.weight = 0;
      alone.build().close();
      assertEquals(BLOCKS, newcomer.weight);
    }
  }
}
