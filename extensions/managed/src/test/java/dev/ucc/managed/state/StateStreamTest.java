package dev.ucc.managed.state;

import static dev.ucc.managed.ThreadJob.assertSays;
import static dev.ucc.managed.state.StateStream.CHUNK_BYTES;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.Buffer;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateStreamTest {
  private interface Rank {
    void run(Team team) throws IOException;
  }

  @TempDir Path folder;

  private static void run(int ranks, Rank body) {
    Ucc.runLocal(
        ranks,
        team -> {
          try {
            body.run(team);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, CHUNK_BYTES, 2 * CHUNK_BYTES + 1})
  void stateReachesAllReceiversAndLeavesNoFile(int length) {
    byte[] state = new byte[length];
    new Random(length).nextBytes(state);
    run(
        3,
        team -> {
          if (team.rank() == 0) {
            StateStream.send(team, new int[] {1, 2}, out -> out.write(state));
            team.barrier();
            return;
          }
          try (ReceivedState spool = ReceivedState.in(folder)) {
            StateStream.receive(team, 0, spool);
            team.barrier();
            try (Stream<Path> files = Files.list(folder)) {
              assertEquals(0, files.count());
            }
            assertArrayEquals(state, spool.read().readAllBytes());
          }
        });
  }

  @Test
  void damagedStateIsRefused() {
    run(
        1,
        team -> {
          StateStream.send(team, new int[] {0}, out -> out.write(new byte[] {1, 2, 3}));
          byte[] chunk = new byte[3];
          byte[] end = new byte[16];
          team.receive(Buffer.of(chunk), 0, StateStream.CHUNK);
          team.receive(Buffer.of(end), 0, StateStream.END);
          assertEquals(3, ByteBuffer.wrap(end).getLong());
          chunk[1] ^= 1;
          team.send(Buffer.of(chunk), 0, StateStream.CHUNK);
          team.send(Buffer.of(end), 0, StateStream.END);
          try (ReceivedState spool = ReceivedState.in(folder)) {
            assertSays(
                "checksum",
                assertThrows(UccException.class, () -> StateStream.receive(team, 0, spool)));
          }
        });
  }

  @Test
  void saverCannotHideAFailedSend() {
    run(
        1,
        team -> {
          team.abort("the receiver has gone");
          StateCallbacks.Saver careless =
              out -> assertThrows(IOException.class, () -> out.write(new byte[CHUNK_BYTES + 1]));
          assertThrows(UccException.class, () -> StateStream.send(team, new int[] {0}, careless));
        });
  }

  @Test
  void fullDiskFailsTheReceiver() {
    Path full = Path.of("/dev/full");
    assumeTrue(Files.isWritable(full));
    run(
        1,
        team -> {
          StateStream.send(team, new int[] {0}, out -> out.write(7));
          try (ReceivedState spool =
              new ReceivedState(Files.newByteChannel(full, StandardOpenOption.WRITE))) {
            assertThrows(IOException.class, () -> StateStream.receive(team, 0, spool));
          }
        });
  }
}
