package dev.ucc.kit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.spi.Link;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;

/** Sends a known stream one way over a link, in pieces of every size and kind of memory. */
final class StreamCheck {
  private static final int PERIOD = 65_521;
  private static final int MAX_PIECE = 100_000;
  private static final int MAX_HEADER = 128;
  private static final int GUARD = 8;
  private static final byte BLANK = 0x5A;

  long written;
  long read;

  private final Link from;
  private final Link to;
  private final Random random;
  private final MemorySegment stream;
  private final List<MemorySegment> memory;

  StreamCheck(Link from, Link to, Arena confined, int seed) {
    this.from = from;
    this.to = to;
    random = new Random(seed);
    byte[] period = new byte[PERIOD];
    random.nextBytes(period);
    byte[] repeated = new byte[PERIOD + MAX_HEADER + MAX_PIECE];
    for (int i = 0; i < repeated.length; i++) {
      repeated[i] = period[i % PERIOD];
    }
    stream = MemorySegment.ofArray(repeated);
    int room = MAX_PIECE + 4 * GUARD;
    memory =
        List.of(
            MemorySegment.ofArray(new byte[room]),
            MemorySegment.ofArray(new float[room / 4]),
            Arena.ofAuto().allocate(room),
            confined.allocate(room + 1L).asSlice(1));
  }

  private int anyLength(int most) {
    return Math.min(most, random.nextInt(List.of(2, 100, 5000, MAX_PIECE).get(random.nextInt(4))));
  }

  /** Offers the link a piece, and returns false if it took less than all. */
  boolean write() throws IOException {
    long start = written % PERIOD;
    int headerBytes = random.nextBoolean() ? 0 : random.nextInt(MAX_HEADER + 1);
    int length = anyLength(from.maxBodyBytes());
    int offset = random.nextInt(GUARD);
    MemorySegment body = memory.get(random.nextInt(memory.size()));
    MemorySegment.copy(stream, start + headerBytes, body, offset, length);
    int taken =
        from.write(
            stream.asSlice(start, headerBytes),
            random.nextBoolean() ? body : body.asReadOnly(),
            offset,
            length);
    assertTrue(taken >= 0 && taken <= headerBytes + length, "write returned " + taken);
    body.asSlice(offset, length).fill(BLANK); // A link must not have kept it.
    written += taken;
    return taken == headerBytes + length;
  }

  /** Reads a piece if the link says that it is ready, and returns whether all has been read. */
  boolean read() throws IOException {
    if (to.ready()) {
      int length = 1 + anyLength(MAX_PIECE - 1);
      int offset = GUARD + random.nextInt(GUARD);
      MemorySegment into = memory.get(random.nextInt(memory.size()));
      into.asSlice(0, (long) offset + length + GUARD).fill(BLANK);
      int count = to.read(into, offset, length);
      assertTrue(count >= 0 && count <= Math.min(length, written - read), "read returned " + count);
      assertEquals(
          -1,
          into.asSlice(offset, count).mismatch(stream.asSlice(read % PERIOD, count)),
          "the first wrong byte of those read after " + read);
      assertTrue(
          into.get(JAVA_BYTE, offset - 1L) == BLANK
              && into.get(JAVA_BYTE, (long) offset + length) == BLANK,
          "read wrote outside its range");
      read += count;
    }
    return read == written;
  }

  /** Reads all that was written, with no further write. */
  void drain(LinkedPair rig) throws IOException {
    rig.until(
        "bytes that the link took did not arrive",
        () -> {
          boolean flushed = from.flush();
          return read() && flushed;
        });
  }
}
