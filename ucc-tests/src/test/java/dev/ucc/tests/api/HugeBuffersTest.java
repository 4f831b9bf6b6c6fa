package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.tests.api.Jobs.on;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.Team;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Counts and offsets beyond the range of an int. The two ranks take 4 GiB together. */
@Tag("long")
class HugeBuffersTest {
  private static final long BYTES = (1L << 31) + 4100;

  /** A prime, so that data at a wrong offset misses the marks. */
  private static final long STRIDE = 999_983;

  private static void mark(Buffer buffer, int factor) {
    for (long at = BYTES - 1; at >= 0; at -= STRIDE) {
      buffer.segment().set(ValueLayout.JAVA_BYTE, at, (byte) (factor * at));
    }
  }

  private static void assertMarked(Buffer buffer, int factor) {
    for (long at = BYTES - 1; at >= 0; at -= STRIDE) {
      assertEquals((byte) (factor * at), buffer.segment().get(ValueLayout.JAVA_BYTE, at));
    }
  }

  @Test
  void collectivesAndMessagesPass2GiB() {
    try (Arena arena = Arena.ofShared()) {
      List<Buffer> buffers =
          Stream.generate(() -> Buffer.of(arena.allocate(BYTES), DataType.INT8)).limit(2).toList();
      for (String transport : List.of("shm", "tcp")) {
        on(transport).runLocal(2, team -> exchange(team, buffers.get(team.rank())));
      }
    }
  }

  private static void exchange(Team team, Buffer buffer) {
    mark(buffer, 1 + team.rank());
    team.allreduce(buffer, SUM);
    assertMarked(buffer, 3);
    if (team.rank() == 0) {
      mark(buffer, 5);
      team.send(buffer, 1, 0);
    } else {
      assertEquals(BYTES, team.receive(buffer, 0, 0).count());
    }
    assertMarked(buffer, 5);
  }
}
