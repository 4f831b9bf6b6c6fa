package dev.ucc.kit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.spi.Link;
import dev.ucc.spi.TlContext;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Checks a link's own methods, on a {@link LinkedPair}. */
final class LinkRules {
  private static final long STREAM_BYTES = 8 << 20;
  private static final long MAX_HELD_BYTES = 128 << 20;

  private LinkRules() {}

  static void carriesAStream(LinkedPair rig) throws IOException {
    try (Arena confined = Arena.ofConfined()) {
      StreamCheck up = new StreamCheck(rig.link(0), rig.link(1), confined, 1);
      StreamCheck down = new StreamCheck(rig.link(1), rig.link(0), confined, 2);
      rig.until(
          "the link stopped taking bytes",
          () -> {
            for (StreamCheck pipe : List.of(up, down)) {
              pipe.write();
              pipe.read();
            }
            return Math.min(up.written, down.written) > STREAM_BYTES;
          });
      up.drain(rig);
      down.drain(rig);
      assertEquals(0, rig.link(0).read(confined.allocate(8), 0, 8), "a read with nothing to read");
    }
  }

  static void fillsUp(LinkedPair rig) throws IOException {
    try (Arena confined = Arena.ofConfined()) {
      StreamCheck pipe = new StreamCheck(rig.link(0), rig.link(1), confined, 3);
      fill(pipe);
      pipe.drain(rig);
      rig.until("the link took nothing after it was emptied", pipe::write);
      pipe.drain(rig);
    }
  }

  private static void fill(StreamCheck pipe) throws IOException {
    for (int refusals = 0; refusals < 8; refusals += pipe.write() ? 0 : 1) {
      assertTrue(pipe.written < MAX_HELD_BYTES, "the link takes bytes without limit");
    }
  }

  static void endsAfterClose(LinkedPair rig) throws IOException {
    try (Arena confined = Arena.ofConfined()) {
      StreamCheck pipe = new StreamCheck(rig.link(0), rig.link(1), confined, 4);
      rig.until("the link took nothing", () -> pipe.write() && pipe.written > 0);
      pipe.drain(rig);
      Link left = rig.closeLower();
      MemorySegment into = confined.allocate(8);
      rig.until(
          "the link did not end after its peer had closed",
          () -> left.ready() && left.read(into, 0, 8) == -1);
    }
  }

  static void survivesAClosedArena(LinkedPair rig) throws IOException {
    MemorySegment freed;
    try (Arena arena = Arena.ofShared()) {
      freed = arena.allocate(4096);
    }
    try (Arena confined = Arena.ofConfined()) {
      MemorySegment header = confined.allocate(16);
      int length = Math.min(4096, rig.link(0).maxBodyBytes());
      assertThrows(IllegalStateException.class, () -> rig.link(0).write(header, freed, 0, length));
      StreamCheck pipe = new StreamCheck(rig.link(0), rig.link(1), confined, 5);
      rig.until("the link took nothing", () -> pipe.write() && pipe.written > 0);
      assertThrows(
          IllegalStateException.class,
          () -> rig.until("nothing arrived", () -> rig.link(1).read(freed, 0, 4096) != 0));
      pipe.drain(rig);
    }
  }

  /** Each sleep is far longer than the rig's patience, so one that is not ended fails the test. */
  static void wakesUp(LinkedPair rig) throws IOException {
    long forever = TimeUnit.HOURS.toNanos(1);
    try (Arena confined = Arena.ofConfined()) {
      TlContext context = rig.context(1);
      context.sleep(1_000_000);
      context.wakeup();
      context.sleep(forever);
      var later = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);
      CompletableFuture<Void> waker = CompletableFuture.runAsync(context::wakeup, later);
      context.sleep(forever);
      waker.join();
      context.sleep(1_000_000);
      StreamCheck pipe = new StreamCheck(rig.link(0), rig.link(1), confined, 6);
      rig.context(0).sleep(1_000_000);
      fill(pipe);
      while (pipe.write()) {
        assertTrue(pipe.written < MAX_HELD_BYTES, "the link takes bytes without limit");
      }
      context.sleep(forever);
      pipe.drain(rig);
      rig.context(0).sleep(forever);
    }
  }
}
