package dev.ucc.tl.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Races between a ring's two ends, which {@link RingTest} runs under jcstress. */
public final class RingStress {
  /** The least that has room for a long write. */
  private static final int DATA_BYTES = 4096;

  private RingStress() {}

  private static final class Ends {
    final MemorySegment shared =
        MemorySegment.ofBuffer(ByteBuffer.allocate((int) Ring.byteSize(DATA_BYTES)));
    final Ring.Writer writer = new Ring.Writer(shared, DATA_BYTES);
    final Ring.Reader reader = new Ring.Reader(shared, DATA_BYTES);

    int write(int bytes, int value) {
      byte[] data = new byte[bytes];
      Arrays.fill(data, (byte) value);
      return writer.write(MemorySegment.NULL, MemorySegment.ofArray(data), 0, bytes);
    }

    /** Returns the value of all bytes of a record, 0 if there is none, or -1 if they differ. */
    int read(int bytes) {
      byte[] data = new byte[bytes];
      if (reader.read(MemorySegment.ofArray(data), 0, bytes) == 0) {
        return 0;
      }
      return data[0] != 0 && Arrays.equals(data, 1, bytes, data, 0, bytes - 1) ? data[0] : -1;
    }
  }

  /** A reader that sees a flag sees its data, in the slot and in the data area. */
  @JCStressTest
  @State
  @Outcome(
      id = {"0, 0", "1, 0", "1, 2"},
      expect = ACCEPTABLE,
      desc = "Whole records, in order")
  @Outcome(expect = FORBIDDEN, desc = "A flag before its data")
  public static class Publishing {
    private final Ends ends = new Ends();

    @Actor
    public void writer() {
      ends.write(100, 1);
      ends.write(256, 2);
    }

    @Actor
    public void reader(II_Result seen) {
      seen.r1 = ends.read(100);
      seen.r2 = seen.r1 == 0 ? 0 : ends.read(256);
    }
  }

  /** A writer that sees room overwrites nothing that the reader has yet to copy. */
  @JCStressTest
  @State
  @Outcome(
      id = {"1, 0", "1, 1024"},
      expect = ACCEPTABLE,
      desc = "The old data is read whole")
  @Outcome(expect = FORBIDDEN, desc = "Room before the copy")
  public static class Reusing {
    private final Ends ends = new Ends();

    public Reusing() {
      // As if the writer had gone on, so far that its next write ends on the first record's data.
      ends.write(256, 1);
      ends.writer.position = DATA_BYTES - 1024 + 256;
    }

    @Actor
    public void reader(II_Result seen) {
      seen.r1 = ends.read(256);
    }

    @Actor
    public void writer(II_Result seen) {
      seen.r2 = ends.write(1024, 2);
    }
  }
}
