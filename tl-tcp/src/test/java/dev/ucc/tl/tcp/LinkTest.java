package dev.ucc.tl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.ucc.spi.Link;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Reading, writing, readiness and sleeping on open links. */
class LinkTest extends Fixture {
  @Test
  void carriesAStreamBetweenAllKindsOfMemory() throws Exception {
    Pair pair = link(0, 1);
    var random = new Random(1);
    var expected = new byte[12 << 20];
    random.nextBytes(expected);
    try (Arena arena = Arena.ofConfined()) {
      List<MemorySegment> sources =
          List.of(
              MemorySegment.ofArray(new float[expected.length / 4]),
              arena.allocate(expected.length));
      sources.forEach(source -> source.copyFrom(MemorySegment.ofArray(expected)));
      List<MemorySegment> sinks =
          List.of(MemorySegment.ofArray(new long[1 << 17]), arena.allocate(1 << 20));
      var actual = new byte[expected.length];
      int sent = 0;
      int received = 0;
      boolean wasFull = false;
      while (received < expected.length) {
        int headerBytes = Math.min(random.nextInt(129), expected.length - sent);
        int length =
            Math.min(random.nextInt(1 << random.nextInt(21)), expected.length - sent - headerBytes);
        MemorySegment header = sources.get(random.nextInt(2)).asSlice(sent, headerBytes);
        MemorySegment body = sources.get(random.nextInt(2)).asReadOnly();
        int taken = pair.low().write(header, body, sent + headerBytes, length);
        sent += taken;
        wasFull |= taken < headerBytes + length || sent == expected.length;
        if (wasFull) {
          MemorySegment sink = sinks.get(random.nextInt(2));
          int count = pair.high().read(sink, 3, random.nextInt(1 << random.nextInt(20)));
          MemorySegment.copy(sink, JAVA_BYTE, 3, actual, received, count);
          received += count;
        }
      }
      assertArrayEquals(expected, actual);
    }
  }

  @Test
  void aSegmentThatCannotBeUsedMovesNoByte() throws Exception {
    Pair pair = link(0, 1);
    MemorySegment closed;
    try (Arena arena = Arena.ofShared()) {
      closed = arena.allocate(1 << 16);
    }
    for (int length : new int[] {8, 1 << 16}) {
      MemorySegment header = MemorySegment.ofArray(new byte[4]);
      assertThrows(IllegalStateException.class, () -> pair.low().write(header, closed, 0, length));
    }
    pair.low().write(MemorySegment.ofArray(new byte[] {1, 2, 3}), NOTHING, 0, 0);
    rank(1).sleep(FOREVER_NANOS);
    assertThrows(IllegalStateException.class, () -> pair.high().read(closed, 0, 8));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mine = arena.allocate(8);
      assertThrows(IllegalArgumentException.class, () -> pair.high().read(mine.asReadOnly(), 0, 8));
      assertThrows(IndexOutOfBoundsException.class, () -> pair.high().read(mine, 1, 8));
      assertThrows(IndexOutOfBoundsException.class, () -> pair.low().write(NOTHING, mine, 0, 9999));
      var elsewhere =
          assertThrows(
              ExecutionException.class,
              () -> on(Thread.ofPlatform(), () -> pair.high().read(mine, 0, 8)));
      assertEquals(WrongThreadException.class, elsewhere.getCause().getClass());
      rank(1).sleep(FOREVER_NANOS);
      assertEquals(2, pair.high().read(mine, 0, 2));
      assertEquals(1, pair.high().read(mine, 2, 6));
      assertArrayEquals(new byte[] {1, 2, 3, 0, 0, 0, 0, 0}, mine.toArray(JAVA_BYTE));
    }
  }

  @Test
  @SuppressWarnings("MustBeClosedChecker") // Another thread closes it.
  void anArenaClosedInMidStreamLosesAndRepeatsNoByte() throws Exception {
    Pair pair = link(0, 1);
    MemorySegment drain = MemorySegment.ofArray(new byte[1 << 16]);
    for (int round = 0; round < 20; round++) {
      Arena arena = Arena.ofShared();
      MemorySegment memory = arena.allocate(1 << 16);
      int length = round % 2 == 0 ? 512 : 1 << 16;
      var unread = new AtomicLong();
      var flowing = new CompletableFuture<Void>();
      CompletableFuture<Void> closed = flowing.thenRunAsync(() -> closeWhenFree(arena));
      assertThrows(
          IllegalStateException.class,
          () -> {
            while (true) {
              unread.addAndGet(pair.low().write(NOTHING, memory, 0, length));
              unread.addAndGet(-pair.high().read(memory, 0, length));
              flowing.complete(null);
            }
          });
      closed.join();
      until(() -> unread.addAndGet(-pair.high().read(drain, 0, 1 << 16)) <= 0);
      assertEquals(0, unread.get());
      assertCarriesData(pair);
    }
  }

  @Test
  void amongManyLinksOnlyOneWithDataIsReady() throws Exception {
    List<Pair> pairs = List.of(link(0, 1), link(0, 2), link(0, 3), link(0, 4));
    MemorySegment bytes = MemorySegment.ofArray(new byte[8]);
    pairs.get(2).high().write(bytes, NOTHING, 0, 0);
    rank(0).sleep(FOREVER_NANOS);
    rank(0).progress();
    assertEquals(
        List.of(false, false, true, false),
        pairs.stream().map(pair -> pair.low().ready()).toList());
    Link link = pairs.get(2).low();
    assertEquals(5, link.read(bytes, 0, 5));
    assertTrue(link.ready());
    assertEquals(3, link.read(bytes, 0, 5));
    rank(0).progress();
    assertFalse(link.ready());
  }

  @Test
  void theEndFollowsTheLastByteAndThenNothingSpins() throws Exception {
    Pair pair = link(0, 1);
    MemorySegment bytes = MemorySegment.ofArray(new byte[8]);
    pair.low().write(bytes, NOTHING, 0, 0);
    pair.low().close();
    until(() -> pair.high().read(bytes, 0, 8) == 8);
    until(() -> pair.high().read(bytes, 0, 8) == -1);
    assertEquals(-1, pair.high().read(bytes, 0, 8));
    assertSleepsThrough(rank(1));
    assertEquals(0, rank(1).progress());

    var error =
        assertThrows(
            IOException.class, () -> until(() -> pair.high().write(bytes, bytes, 0, 8) < 0));
    assertEquals("the connection to rank 0 broke: broken pipe", error.getMessage());
    assertSleepsThrough(rank(1));
  }

  @Test
  void roomEndsOneSleepAfterAShortWrite() throws Exception {
    Pair pair = link(0, 1);
    assertSleepsThrough(rank(0));
    MemorySegment bytes = Arena.ofAuto().allocate(1 << 18);
    long unread = 0;
    for (int taken = 1; taken > 0; unread += taken) {
      taken = pair.low().write(NOTHING, bytes, 0, 1 << 18);
    }
    while (unread > 0) {
      unread -= pair.high().read(bytes, 0, 1 << 18);
    }
    rank(0).progress();
    rank(0).sleep(FOREVER_NANOS);
    assertSleepsThrough(rank(0));
  }

  @Test
  void aWakeupEndsTheCurrentOrNextSleepOnly() throws Exception {
    TcpContext context = rank(0);
    context.wakeup();
    link(0, 1);
    context.sleep(FOREVER_NANOS);
    for (int i = 0; i < 200; i++) {
      Thread waker = Thread.ofPlatform().start(context::wakeup);
      context.progress();
      context.sleep(FOREVER_NANOS);
      waker.join();
    }
    assertSleepsThrough(context);
  }

  @Test
  void anyThreadMayDriveItAndKeepsItsInterrupt() throws Exception {
    int peer = 1;
    for (Thread.Builder builder : List.of(Thread.ofVirtual(), Thread.ofPlatform())) {
      int high = peer++;
      Pair pair = on(builder, interrupted(() -> link(0, high)));
      on(Thread.ofPlatform(), interrupted(() -> rank(0).sleep(1_000_000)));
      on(
          builder,
          interrupted(
              () -> {
                assertCarriesData(pair);
                pair.low().close();
                return rank(0).progress();
              }));
    }
  }

  @Test
  void theDataPathAllocatesNothing() throws Exception {
    Pair pair = link(0, 1);
    List.of(link(0, 2), link(0, 3)).forEach(quiet -> assertTrue(quiet.high().ready()));
    TcpContext context = rank(0);
    MemorySegment header = Arena.ofAuto().allocate(64);
    MemorySegment[] bodies = {Arena.ofAuto().allocate(8192), MemorySegment.ofArray(new int[2048])};
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long leastBytes = Long.MAX_VALUE;
    // The JDK's own code needs compiling before it stops allocating, which takes a varying time.
    long start = System.nanoTime();
    while (leastBytes > 0 && System.nanoTime() - start < TimeUnit.MINUTES.toNanos(1)) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 500; i++) {
        MemorySegment body = bodies[i % 2];
        int unread = pair.high().write(header, body, 0, i % 3 * 4000);
        while (unread > 0) {
          unread -= pair.low().read(body, 0, 8192);
        }
        context.progress();
        assertFalse(pair.low().ready() && pair.low().read(body, 0, 1) != 0);
      }
      leastBytes = Math.min(leastBytes, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertEquals(0, leastBytes);
  }

  private static void closeWhenFree(Arena arena) {
    while (arena.scope().isAlive()) {
      try {
        arena.close();
      } catch (IllegalStateException _) {
        // A system call holds it open.
      }
    }
  }

  private static <T> Callable<T> interrupted(Callable<T> body) {
    return () -> {
      Thread.currentThread().interrupt();
      T result = body.call();
      assertTrue(Thread.currentThread().isInterrupted());
      return result;
    };
  }

  private static <T> T on(Thread.Builder builder, Callable<T> body) throws Exception {
    var task = new FutureTask<>(body);
    builder.start(task);
    return task.get();
  }
}
