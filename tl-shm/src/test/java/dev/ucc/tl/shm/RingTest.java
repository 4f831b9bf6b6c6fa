package dev.ucc.tl.shm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.testing.Subprocess;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class RingTest {
  private static final int DATA_BYTES = Ring.MIN_DATA_BYTES;

  @Property(tries = 100, seed = "13")
  void theStreamIsWhatWasWritten(@ForAll long seed) {
    Random random = new Random(seed);
    MemorySegment shared = Arena.ofAuto().allocate(Ring.byteSize(DATA_BYTES), 128);
    Ring.Writer writer = new Ring.Writer(shared, DATA_BYTES);
    Ring.Reader reader = new Ring.Reader(shared, DATA_BYTES);
    // Both counts wrap round on the way.
    writer.records = reader.records = random.nextBoolean() ? Integer.MAX_VALUE - 50 : -50;
    writer.position = reader.position = random.nextBoolean() ? -4096 : Integer.MAX_VALUE & -4096;
    writer.finished = (long) writer.records << 32 | (writer.position & 0xFFFF_FFFFL);
    writer.memory.set(0, writer.finished);
    for (int slot = 0; slot < writer.slots; slot++) {
      writer.memory.set(128L + 128L * slot, (long) writer.records << 32 | 1);
    }
    byte[] sent = new byte[200_000];
    byte[] got = new byte[sent.length];
    random.nextBytes(sent);
    MemorySegment from = MemorySegment.ofArray(sent);
    int written = 0;
    int read = 0;
    for (int turn = 0; turn < 100_000 && read < got.length; turn++) {
      for (int i = random.nextInt(20); i > 0; i--) {
        int header = Math.min(random.nextInt(129), sent.length - written);
        int body =
            Math.min(random.nextInt(1 << random.nextInt(14)), sent.length - written - header);
        written += writer.write(from.asSlice(written, header), from, written + header, body);
      }
      for (int i = random.nextInt(60); i > 0; i--) {
        int length = Math.min(random.nextInt(1 << random.nextInt(14)), got.length - read);
        read += reader.read(MemorySegment.ofArray(got), read, length);
      }
    }
    assertArrayEquals(sent, got);
  }

  @Test
  void aFullRingCanStillBeEndedAndIsReadToItsEnd() {
    MemorySegment shared = Arena.ofAuto().allocate(Ring.byteSize(DATA_BYTES), 128);
    Ring.Writer writer = new Ring.Writer(shared, DATA_BYTES);
    Ring.Reader reader = new Ring.Reader(shared, DATA_BYTES);
    MemorySegment one = MemorySegment.ofArray(new byte[1]);
    int written = 0;
    while (writer.write(one, one, 0, 0) == 1) {
      written++;
    }
    assertEquals(writer.slots - 1, written);
    writer.end();
    for (int i = 0; i < written; i++) {
      assertEquals(1, reader.read(one, 0, 1));
    }
    assertEquals(-1, reader.read(one, 0, 1));
  }

  @Test
  @Tag("long")
  @Timeout(600)
  void jcstressFindsNoForbiddenOutcome(@TempDir Path folder) throws Exception {
    List<String> jcstress =
        Subprocess.java(
            List.of(),
            org.openjdk.jcstress.Main.class,
            "-v",
            "-t=RingStress",
            "-m=quick",
            "-sc=false",
            "-iters=2",
            "-time=300",
            "-jvmArgs=-XX:+UseSerialGC");
    String text =
        Subprocess.output(
            Subprocess.builder(jcstress).directory(folder.toFile()), Duration.ofMinutes(10));
    for (Class<?> test : RingStress.class.getClasses()) {
      assertTrue(text.contains("[OK] " + test.getCanonicalName()), text);
    }
  }
}
