package dev.ucc.tests.api;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.logging.Filter;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** What the tests of this package share. */
final class Jobs {
  /** A count of ints beyond every limit for small messages, and beyond a link's credit. */
  static final int LARGE = 700_001;

  private static final int PATIENCE_SECONDS = 40;

  private Jobs() {}

  /** Returns a builder for the given transports, whose waits fail before the test's deadline. */
  static Ucc.Builder on(String transports) {
    return Ucc.builder().set("UCC_TLS", transports).set("UCC_TIMEOUT", PATIENCE_SECONDS + "s");
  }

  /** Returns a builder that puts rank r on the host named by letter r. */
  static Ucc.Builder placed(String hosts) {
    return on("shm,tcp").setByRank("UCC_HOST_ID", rank -> "host-" + hosts.charAt(rank));
  }

  /** Returns ints that differ from each other, and from those of any other small seed. */
  static int[] pattern(int seed, int count) {
    int[] values = new int[count];
    Arrays.setAll(values, i -> seed * 1_000_003 + i);
    return values;
  }

  /** Returns the sum of the patterns with the seeds below {@code ranks}. */
  static int[] patternSum(int ranks, int count) {
    int[] values = new int[count];
    Arrays.setAll(values, i -> ranks * (ranks - 1) / 2 * 1_000_003 + ranks * i);
    return values;
  }

  static Buffer ints(int count) {
    return Buffer.of(new int[count]);
  }

  static Buffer inArena(Arena arena, int... values) {
    return Buffer.of(arena.allocateFrom(ValueLayout.JAVA_INT, values), DataType.INT32);
  }

  static int[] contents(Buffer buffer) {
    return buffer.segment().toArray(ValueLayout.JAVA_INT);
  }

  /** Checks that the team can still reduce. */
  static void assertWorks(Team team) {
    assertEquals((long) team.size(), team.allreduce(1, ReduceOp.SUM));
  }

  /** Checks that a call is refused with a message that starts with the operation. */
  static void assertRefused(Executable call, String operation, String... parts) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.startsWith(operation + ": "), message);
    assertHas(message, parts);
  }

  static void assertHas(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), () -> "no \"" + part + "\" in: " + text);
    }
  }

  /** Returns the keys, such as {@code allreduce/tcp/ring}, of the calls made so far. */
  static Set<String> served(Team team) {
    return team.context().statistics().callsByAlgorithm().keySet();
  }

  /** Waits for another thread, without doing any of the library's work. */
  static void reach(CountDownLatch latch) {
    assertTrue(assertDoesNotThrow(() -> latch.await(PATIENCE_SECONDS, TimeUnit.SECONDS)));
  }

  /** Runs tasks 0 to {@code count - 1} at once, each on its own thread, and waits for all. */
  static void together(Thread.Builder threads, int count, IntConsumer task) {
    try (ExecutorService pool = Executors.newThreadPerTaskExecutor(threads.factory())) {
      IntStream.range(0, count)
          .mapToObj(each -> CompletableFuture.runAsync(() -> task.accept(each), pool))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  /** Returns what the library logs meanwhile, each line as {@code LEVEL text}. */
  static List<String> logOf(Runnable action) {
    List<String> lines = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger("dev.ucc");
    Filter before = logger.getFilter();
    logger.setFilter(line -> !lines.add(line.getLevel() + " " + line.getMessage()));
    try {
      action.run();
    } finally {
      logger.setFilter(before);
    }
    return lines;
  }
}
